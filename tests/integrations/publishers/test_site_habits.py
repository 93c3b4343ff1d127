"""What is learned from a site, and what becomes of the owner's text, where no generator is installed."""

import time
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from integrations.errors import InputError
from integrations.publishers.interface import Refused
from tests.outlets import git
from tests.sites import ASTRO_BLOG, HUGO, JEKYLL, POST, Blog

OWN = """---
# Mine
title: "Cold dough"   # for now
date: 2019-02-03
categories: [Food]
aliases:
    - /dough/
summary: On rest.
cover: {image: image:card.png}
tags:
    - bread
# The end
draft: true
---"""


@pytest.fixture(autouse=True)
def _no_generator(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)


def bundles(count=3):
    front = 'title = "P{0}"\ndate = 202{0}-01-02\nauthor = "Me"\ndraft = false\nsummary = "S{0}"\ntags = ["a"]\n'
    front += '[cover]\nimage = "{0}.jpg"\nalt = "A{0}"\n'
    return {f"content/blog/202{n}/p{n}/index.md": f"+++\n{front.format(n)}+++\nText.\n" for n in range(count)}


def test_a_post_follows_the_sites_habits(tmp_path):
    blog = Blog(tmp_path, HUGO | bundles())
    receipt = blog.send(image="card.png", image_alt="A card", body="![a](image:card.png)")
    assert (receipt.id, receipt.address) == ("2024/cold-dough/index.md", "https://example.org/blog/2024/cold-dough/")
    assert [line for line in blog.text(receipt).splitlines() if line] == [
        *("+++", 'title = "Cold dough"', "date = 2024-05-06", 'summary = "On rest."', 'tags = ["bread"]'),
        *('author = "Me"', 'masthead_id = "mark"', "[cover]", 'image = "card.png"', 'alt = "A card"', "+++"),
        "![a](card.png)",
    ]
    assert "content/blog/2024/cold-dough/card.png" in blog.files()
    assert blog.send(image="card.png", image_alt="A card", body="![a](image:card.png)") == receipt


def test_a_date_alone_is_not_used_while_that_day_has_not_begun_in_utc(tmp_path):
    blog = Blog(tmp_path, HUGO | bundles())
    assert "date = 2024-05-06T00:30:00+02:00" in blog.text(blog.send(date="2024-05-06T00:30:00+02:00"))


def test_images_go_where_the_sites_are_and_replace_none(tmp_path):
    posts = {f"_posts/2020-01-0{n}-p.md": f"---\nlayout: single\n---\n![](/b/img/{n}/a.png)" for n in (1, 2)}
    blog = Blog(tmp_path, posts | {"_config.yml": "baseurl: /b", "img/1/a.png": "", "img/card.png": "mine"})
    text = blog.text(blog.send(body="![a](image:card.png)"))
    assert "layout: single" in text and "](/b/img/card-" in text and blog.files()["img/card.png"] == b"mine"


@pytest.mark.parametrize(
    ("files", "url", "address"),
    [
        (HUGO, "https://my.example/posts", "https://my.example/posts/cold-dough/"),
        (HUGO, "https://my.example/me/posts/", "https://my.example/me/posts/cold-dough/"),
        (HUGO, "https://my.example/me", "https://my.example/me/posts/cold-dough/"),
        ({"config.json": '{"baseURL": "https://a.example/b/"}'}, "", "https://a.example/b/posts/cold-dough/"),
        (
            {"config/_default/hugo.yaml": "baseURL: //a.example", "config/_default/permalinks.toml": 'posts="/:slug"'},
            "https://a.example/posts",
            "https://a.example/cold-dough/",
        ),
        ({"_config.yml": "permalink: pretty"}, "https://a.example", "https://a.example/2024/05/06/cold-dough/"),
        (ASTRO_BLOG, "", "https://example.org/writing/cold-dough/"),
    ],
)
def test_the_address_comes_from_the_site_and_the_setting(tmp_path, files, url, address):
    blog = Blog(tmp_path, files, url=url)
    receipt = blog.send()
    assert receipt.address == blog.folder.read(receipt.id).address == address


def test_a_post_from_before_the_site_was_known_is_updated_at_its_address(tmp_path):
    blog = Blog(tmp_path, {}, "_posts", generator="jekyll")
    first = blog.send()
    for name, text in (JEKYLL | {f"_posts/2020-01-0{n}-p.md": "---\ncategory: a\n---\n" for n in (1, 2)}).items():
        blog.write(name, text)
    second = blog.send(first, title="Warm dough")
    assert (second.id, second.address) == (first.id, "https://example.org/2024/05/06/cold-dough.html")


def test_the_owners_front_matter_is_kept_as_written(tmp_path):
    blog = Blog(tmp_path, HUGO | bundles())
    changes = {"front_matter": OWN, "is_owners": True, "title": "Warm", "tags": ["rye"], "image": "card.png"}
    assert blog.folder.cautions(replace(POST, **changes)) == [
        "In your front matter I change `title`, `tags`, `draft`.",
        "To your front matter I add `author`, `masthead_id`.",
    ]
    receipt = blog.send(**changes)
    expected = OWN.replace('"Cold dough"', "Warm").replace("    - bread", "- rye").replace("image:card", "card")
    expected = expected.replace("draft: true", "draft: false\nauthor: Me\nmasthead_id: mark")
    assert receipt.id == "2019/cold-dough/index.md" and blog.text(receipt) == f"{expected}\n\nIt rests.\n"


def test_front_matter_is_converted_only_for_a_generator_that_cannot_read_it(tmp_path):
    blog, own = Blog(tmp_path, JEKYLL), '+++\ntitle = "Cold dough"\nmood = "calm"\n+++'
    assert "TOML front matter is converted" in blog.folder.cautions(replace(POST, front_matter=own))[0]
    assert blog.text(blog.send(front_matter=own)).startswith("---\ntitle: Cold dough\nmood: calm\n")


@pytest.mark.parametrize("claim", ["url: /blog/2021/p1/", "aliases: [/x, /blog/2021/p1/index.html]", "url: /blog"])
def test_another_pages_address_is_refused(tmp_path, claim):
    with pytest.raises(Refused, match="Another page has the address"):
        Blog(tmp_path, HUGO | bundles()).send(front_matter=f"---\n{claim}\n---")


def test_a_title_that_is_another_posts_address_is_refused(tmp_path):
    files = {"hugo.toml": '[permalinks]\nposts = "/:title/"', "content/posts/a.md": "---\ntitle: Cold dough\n---\n"}
    with pytest.raises(Refused, match="title"):
        Blog(tmp_path, files).send()


@pytest.mark.parametrize(("slug", "name"), [("My_Slug", "My_Slug.md"), ("хлеб", "хлеб.md"), ("../v1.2", "v1-2.md")])
def test_an_unusual_slug_is_kept(tmp_path, slug, name):
    blog = Blog(tmp_path, HUGO)
    assert blog.send(slug=slug).id == name and blog.folder.read(name).slug == slug
    assert blog.folder.read(blog.send(slug=slug, marker="other").id).slug == f"{slug}-2"


@pytest.mark.parametrize(
    ("files", "own", "other"), [(HUGO, "{{< a\nb >}}", "{{% c %}}"), (JEKYLL, "{% a %}", "{{ c }}")]
)
def test_only_the_owners_tags_run(tmp_path, files, own, other):
    blog = Blog(tmp_path, files)
    text = blog.text(blog.send(body=f"{other} {own} {other}", owners_tags=[own]))
    assert own in text and other not in text


PARTS = ["\n", "\r\n", "  ", "\t", "---", "```", "{{< a >}}", "{% b %}", "[e4]", "<!--more-->", "é", "# A", "\\", "*"]
CODE = "\n\n~~~~\nhttps://youtu.be/abcdefghijk\n![a](image:card.png)\n~~~~"


def test_the_owners_body_goes_out_byte_for_byte(tmp_path_factory):
    blog = Blog(tmp_path_factory.mktemp("own"), JEKYLL)

    @settings(max_examples=40)
    @given(st.lists(st.sampled_from(PARTS)).map("".join))
    def check(text):
        receipt = blog.send(body=f"{CODE}\n{text}", is_owners=True)
        assert blog.text(receipt).endswith(f"---\n\n{CODE}\n{text}".rstrip("\n") + "\n")
        (blog.root / "_posts" / receipt.id).unlink()

    check()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff---\r\ntitle:   'Old' # so\r\ncategories: [a]\r\n---\r\n\r\n\r\nA tpyo.\r\n\r\nhttps://vimeo.com/1",
        '+++\ntitle="Old"\nsummary="S"\n+++\nA tpyo <!-- mine --> {{< x >}}\n\n',
        '{"title":"Old"}\n\nA tpyo.\n',
        "A tpyo.\n",
    ],
)
def test_an_old_post_changes_only_where_it_was_changed(tmp_path, text):
    blog = Blog(tmp_path, HUGO | bundles() | {"content/blog/Old.markdown": text})
    assert blog.text(blog.send_back("Old.markdown", image="card.png")) == text
    body = blog.folder.read("Old.markdown").body.replace("tpyo", "typo")
    assert blog.text(blog.send_back("Old.markdown", body=body)) == text.replace("tpyo", "typo")
    blog.send_back("Old.markdown", public=False)
    assert blog.folder.read("Old.markdown") is None


def test_the_archive_has_what_readers_can_see(tmp_path):
    files = {
        "a.md": "---\ntitle: A\ndate: 2999-01-01\ncategories: [Food]\n---\nText <!-- mine -->\n",
        "b/index.md": "---\ndraft: true\n---\n",
        "b/notes.md": "",
        "c.html": "---\nexpiryDate: 2001-01-01\n---\n",
        "d/_index.md": "---\ncascade: {draft: true}\n---\n",
        "d/e.mdx": "",
        "f.md": "---\ntitle: a: b\n---\n",
    }
    blog = Blog(tmp_path, HUGO | {f"content/posts/{name}": text for name, text in files.items()})
    folder, stamps = blog.folder, blog.folder.listing()
    assert stamps.keys() == {"a.md", "b/index.md", "c.html", "d/e.mdx", "f.md"}
    assert [folder.read(name) for name in ("b/index.md", "c.html", "d/e.mdx", "gone.md")] == [None] * 4
    with pytest.raises(InputError, match=r"f\.md"):
        folder.read("f.md")
    old = folder.read("a.md")
    assert (old.body, old.date[:10], old.tags, old.description) == ("Text <!-- mine -->", "2999-01-01", ["Food"], "")
    assert stamps == folder.listing() != replace(folder, url="https://a.example").listing()
    blog.write("hugo.toml", 'baseURL = "https://example.net/"\n')
    blog.write("content/posts/g.md", "---\ntags: [a]\n---\n")
    assert (folder.read("a.md").address, folder.read("a.md").tags) == ("https://example.net/posts/a/", [])
    assert folder.listing()["a.md"] != stamps["a.md"]


def test_a_large_archive_is_quick(tmp_path):
    posts = {f"content/posts/{n}.md": f"---\ntitle: P{n}\ndate: 2020-01-02\ntags: [a]\n---\nText." for n in range(2000)}
    folder = Blog(tmp_path, HUGO | posts).folder
    start = time.process_time()
    names = list(folder.listing())
    listed = time.process_time()
    assert len(names) == 2000 and all(map(folder.read, names[:200]))
    assert listed - start < 0.1 and time.process_time() - listed < 0.4


def test_a_commit_that_the_owner_amended_with_another_bundle_is_not_pushed(tmp_path):
    blog = Blog(tmp_path, HUGO | bundles(), git="commit")
    git(blog.root, "init")
    git(blog.root, "config", "user.name", "Owner")
    git(blog.root, "config", "user.email", "owner@example.org")
    blog.send()
    git(blog.root, "add", "content/blog/2021")
    git(blog.root, "commit", "--amend", "--no-edit")
    blog.folder = replace(blog.folder, git="push")
    assert "not pushed" in blog.send(slug="b", marker="b").note
