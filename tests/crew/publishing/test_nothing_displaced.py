"""A new post takes nothing from the owner's site or repository, and a hidden one is hidden."""

import shutil
import subprocess

import pytest

from tests.outlets import git, picture, push_to_a_remote

MINE = "# Mine\n\nI only baked on Sundays."
needs_hugo = pytest.mark.skipif(not shutil.which("hugo"), reason="Hugo is not installed")


def publish(owner, article=MINE):
    owner.say("/submit", attached=article)
    return owner.say("approve").text


def unpublish(owner):
    owner.say("/unpublish #1")
    return owner.say("yes").text


def built(owner, config=""):
    owner.write("site/hugo.toml", f'baseURL = "https://example.org/"\n{config}')
    owner.write("site/layouts/_default/single.html", "{{.Content}}")
    subprocess.run(["hugo", "-s", owner.home.path / "site"], check=True, capture_output=True)
    return {page.parent.name: page.read_text() for page in owner.home.path.glob("site/public/posts/*/index.html")}


@needs_hugo
def test_a_post_called_index_leaves_the_others_built(owner):
    publish(owner)
    publish(owner, "# Index\n\nAn index of things.")
    assert set(built(owner)) == {"mine", "index-2"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("posts/Mine.md", "Old."),
        ("posts/MINE/index.md", "Old."),
        ("posts/mine.de.markdown", "Old."),
        ("posts/old.md", "---\nslug: Mine\n---\nOld."),
        ("posts/2019/old.md", '+++\nurl = "/posts/mine/"\n+++\nOld.'),
        ("posts/old/index.md", "---\naliases:\n  - /other/\n  - /posts/mine/index.html\n---\nOld."),
        ("posts/old.md", "---\ntitle: Mine\n---\nOld."),
        ("posts/old.md", "---\ntitle: A: b\nslug: mine\n---\nOld."),
        ("posts/old.md", '{"slug": "mine"}\nOld.'),
        ("about.md", "---\naliases: [/posts/mine]\n---\nOld."),
    ],
)
def test_a_new_post_takes_no_old_pages_address(owner, name, text):
    owner.configure(blog_url="https://example.org/posts")
    owner.write(f"site/content/{name}", text)
    assert "https://example.org/posts/mine-2/" in publish(owner)


def test_a_page_elsewhere_with_the_same_name_is_no_rival(owner):
    owner.configure(blog_url="https://example.org/posts")
    owner.write("site/content/mine.md", "---\ntitle: Mine\n---\nOld.")
    assert "https://example.org/posts/mine/" in publish(owner)


def test_an_editors_lock_blocks_nothing(owner, masthead):
    for name in ("site/content/posts/.#a.md", "plugins/.#a.yaml", "notes/.#a.md"):
        (link := owner.home.path / name).parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to("me@host.123")
    (owner.home.path / "site/content/posts/folder.md").mkdir()
    assert "Published" in publish(owner)


def test_init_says_what_it_found_and_a_post_goes_into_the_sites_posts(owner, masthead):
    owner.configure(blog_folder="site")
    owner.write("site/hugo.toml", 'baseURL = "https://example.org/"\n[permalinks]\nblog = "/notes/:slug/"')
    owner.write("site/layouts/_default/single.html", "{{.Content}}")
    owner.write("site/content/blog/old.md", '+++\ntitle = "Old"\ndate = 2020-01-01\n+++\nOld.')
    said = masthead("init")[1]
    assert "Hugo site" in said and "1 post in content/blog" in said and "TOML" in said
    assert "https://example.org/notes/mine/" in publish(owner)
    assert (owner.home.path / "site/content/blog/mine.md").read_text().startswith("+++")


@needs_hugo
def test_hugo_hides_a_post_even_if_it_builds_drafts(owner):
    publish(owner)
    assert "until you build your site into an empty folder" in unpublish(owner)
    assert not built(owner, "buildDrafts = true")


def test_on_astro_a_hidden_post_is_no_markdown_file_and_comes_back_at_its_address(owner, tmp_path):
    site = push_to_a_remote(owner, tmp_path / "remote")
    owner.configure(blog_generator="astro")
    publish(owner)
    unpublish(owner)
    assert not owner.posts
    assert git(tmp_path / "remote", "ls-tree", "-r", "--name-only", "HEAD") == "content/posts/_mine.md.draft\n"
    owner.say("/submit", attached="# Mine!\n\nAnother text.")
    assert "mine-2.md" in owner.say("approve 2").text
    owner.say("/show #1")
    owner.say("approve 1")
    assert "draft" not in owner.posts["mine.md"] and not list(site.glob("content/posts/*.draft"))
    assert not git(site, "status", "--porcelain")


def test_the_owners_own_commits_are_not_pushed(owner, tmp_path):
    site = push_to_a_remote(owner, remote := tmp_path / "remote")
    publish(owner)
    owner.write("site/unfinished.md", "Not yet.")
    git(site, "add", ".")
    git(site, "commit", "-m", "Mine")
    assert "not pushed" in publish(owner, "# Second\n\nMore.")
    assert git(remote, "log", "--format=%s") == "Publish Mine\n"
    git(site, "push")
    assert "not pushed" not in publish(owner, "# Third\n\nYet more.")
    assert git(remote, "log", "--format=%s", "-1") == "Publish Third\n"


def test_nor_is_a_commit_of_ours_that_the_owner_amended_or_another_branch(owner, tmp_path):
    site = push_to_a_remote(owner, remote := tmp_path / "remote")
    publish(owner)
    git(site, "push", "origin", "HEAD:wip")
    git(site, "config", "remote.origin.push", "refs/heads/*:refs/heads/*")
    git(site, "branch", "wip", git(site, "commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Private").strip())
    publish(owner, "# Second\n\nMore.")
    assert "Private" not in git(remote, "log", "--all", "--format=%s")
    owner.configure(blog_git="commit")
    publish(owner, "# Third\n\nYet more.")
    owner.write("site/unfinished.md", "Not yet.")
    git(site, "add", ".")
    git(site, "commit", "--amend", "--no-edit")
    owner.configure(blog_git="push")
    assert "not pushed" in publish(owner, "# Fourth\n\nThe last.")


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_hidden_posts_pictures_leave_the_site_unless_another_post_shows_them(owner, tmp_path, is_edited):
    push_to_a_remote(owner, tmp_path / "remote")
    owner.write("drafts/shed.png", picture("PNG"))
    owner.write("drafts/door.gif", picture("GIF"))
    owner.say("/submit", attachments=[str(owner.write("drafts/mine.md", f"{MINE} ![](shed.png) ![](door.gif)"))])
    owner.say("approve")
    [shared] = owner.home.path.glob("site/static/images/*.gif")
    owner.write("site/content/posts/other.md", f"---\ntitle: Other\n---\n![](/images/{shared.name})")
    if is_edited:
        owner.write("site/content/posts/mine.md", f"{owner.posts['mine.md']}\nA line of my own.\n")
    unpublish(owner)
    assert "draft: true" in owner.posts["mine.md"] and ("A line of my own" in owner.posts["mine.md"]) == is_edited
    pushed = git(tmp_path / "remote", "ls-tree", "-r", "--name-only", "HEAD")
    assert shared.name in pushed and ".png" not in pushed
    owner.say("/show 1")
    owner.say("approve 1")
    assert ".png" in git(tmp_path / "remote", "ls-tree", "-r", "--name-only", "HEAD")


def test_a_post_that_was_edited_while_it_was_hidden_can_be_published_again(owner):
    owner.draft()
    owner.say("approve")
    unpublish(owner)
    owner.write("site/content/posts/cold-dough.md", owner.posts["cold-dough.md"].replace("Sundays.", "Mondays."))
    assert "take your edit up" in owner.say("approve").text
    assert "Approving it makes it public" in owner.say("/update #1").text
    owner.say("approve")
    assert "Mondays." in owner.posts["cold-dough.md"] and "draft: true" not in owner.posts["cold-dough.md"]


def test_a_post_that_the_owner_hid_on_the_blog_is_no_longer_taken_for_live(owner):
    owner.draft()
    owner.say("approve")
    owner.write(
        "site/content/posts/cold-dough.md", owner.posts["cold-dough.md"].replace("title:", "draft: true\ntitle:")
    )
    owner.say("/update #1")
    assert owner.piece().state == "waiting" and not owner.app.memory.releases.published()
