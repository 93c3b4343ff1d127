import io
import json
from dataclasses import replace

import pytest
from PIL import Image

from crew.publishing.rendering import slug_of
from integrations.publishers.lengths import LIMITS, as_thread
from tests.fakes.destinations import FakeCms
from tests.fakes.loopback import Response
from tests.fakes.models import ROUTINE, calls, corrections, reading
from tests.outlets import git, make_due, outlet, push_to_a_remote
from tests.owner import ARTICLE, NOTE

PLUGIN = """
base_url: %s
auth: {secret: CMS_KEY, header: X-Key, prefix: ""}
endpoints:
  find: {description: Find entries., path: "/entries/{slug}"}
  create:
    description: Create an entry.
    method: post
    path: /entries
    body: {headLine: "{title}", html: "{html}", live: true, tags: "{tags}"}
"""


@pytest.fixture(autouse=True)
def _online(owner, site):
    site.pages["/cold-dough/"] = Response("Here")
    owner.configure(blog_url=site.url)


def plan(text, hours=0, suits=True):
    return {"suits_channel": suits, "hours_after_article": hours, "text": text}


def photo(owner):
    exif = Image.Exif()
    exif[0x010F] = "SecretCamera"
    Image.new("RGB", (40, 30), "red").save(data := io.BytesIO(), "JPEG", exif=exif)
    return str(owner.write("photo.dat", data.getvalue()))


def test_the_social_and_design_agents_are_off_until_a_channel_is_set_up(owner):
    assert "@social" not in owner.say("/agents").text and not owner.draft().image
    owner.configure(paste_channels=["x"])
    assert "@social" in owner.say("/agents").text
    assert Image.open(owner.say("drop the last section").image).size == (1200, 630)


def test_a_channels_post_comes_from_the_article_alone_and_goes_when_planned(owner, models, site):
    with outlet(owner, "mastodon") as service:
        models.will(reading(), ARTICLE, plan("Three loaves a week. #bread", hours=2))
        assert "**mastodon** (2 h later): Three loaves a week. #bread" in owner.say(NOTE).text
        assert "whole day" not in models.prompt()
        assert "to mastodon unless you approve" in owner.say("approve").text
        owner.say("approve mastodon")
        assert not service.posts
        owner.app.memory.store.rows("UPDATE releases SET sent_at = sent_at - 7200")
        make_due(owner)
        assert service.posts == [f"Three loaves a week. #bread\n\n{site.url}/cold-dough/"]


@pytest.mark.parametrize(
    "text", ["Ninety loaves a week.", "See https://made.up/x", "Hello @everyone", "Sundays. " * 80]
)
def test_what_the_article_lacks_or_the_channel_cannot_take_is_refused(owner, models, text):
    with outlet(owner, "bluesky"):
        models.will(reading(), ARTICLE, plan(text))
        assert "**bluesky**: Cold dough For two years" in owner.say(NOTE).text


def test_a_small_model_writes_no_post_for_a_channel(small_model_owner, models):
    small_model_owner.configure(paste_channels=["x"], blog_url="https://blog.example")
    models.will(reading())
    models.otherwise = "For two years I only baked on Sundays."
    draft = small_model_owner.say(NOTE)
    assert f"**x**: {small_model_owner.piece().title} For two" in draft.text and b"suits_channel" not in b"".join(
        r.body for r in models.routine
    )


def test_x_is_handed_over_ready_to_paste(owner, site):
    owner.configure(paste_channels="X")
    owner.draft()
    assert f"I only baked on Sundays.\n\n{site.url}/cold-dough/" in owner.say("approve all").text
    assert "as sent" in owner.say("posted").text


def test_lengths_are_counted_as_each_platform_does():
    text = "👩‍👩‍👧 日… https://example.org/a-very-long-address-indeed @a@b.example"
    assert [LIMITS[name].count(text) for name in ("x", "mastodon")] == [44, 31]
    thread = as_thread("A sentence of some length. " * 25 + "語" * 200, "https://example.org")
    assert all(map(LIMITS["x"].fits, thread)) and "".join(thread).count("語") == 200 and thread[-1].endswith(".org")


def test_the_newsletter_has_text_and_html_and_its_title_stays_text(owner, site):
    with outlet(owner, "smtp") as service:
        site.pages["/hi-b-bcc-x/"] = Response("Here")
        owner.say("/submit", attached='---\ntitle: "Hi <b>\\nBcc: x"\n---\nOne <script>x</script> **two**.')
        owner.say("approve all")
        [mail] = service.posts
        html = mail.get_body(["html"]).get_content()
        assert (mail["Subject"], mail["Bcc"]) == ("Hi <b> Bcc: x", None)
        assert "<strong>two" in html and "<script" not in html and "**two**" in mail.get_body(["plain"]).get_content()


def test_a_photo_replaces_the_card_without_its_metadata_and_voids_the_approval(owner, models):
    first = owner.draft()
    models.will(calls("use_photo", alt="A red loaf"), calls("use_photo", alt="the crumb", in_the_text=True))
    owner.say("A red loaf", attachments=[photo(owner)])
    owner.say("put this in the article: the crumb", attachments=[photo(owner)])
    assert "now at version 3" in owner.replies("approve", reply_to=first.id)[0].text
    owner.say("approve")
    [copy] = owner.home.path.glob("site/static/images/*")
    assert b"SecretCamera" not in copy.read_bytes()
    assert all(
        part in owner.posts["cold-dough.md"] for part in ("image_alt: A red loaf", f"![the crumb](/images/{copy.name})")
    )


@pytest.mark.parametrize(("generator", "name", "key"), [("jekyll", "-a.md", "date:"), ("astro", "a.md", "pubDate:")])
def test_other_generators(owner, generator, name, key):
    owner.configure(blog_generator=generator)
    owner.say("/submit", attached="# A\n\nUse {% raw %}.\n\nhttps://vimeo.com/1")
    owner.say("approve")
    [(file, text)] = owner.posts.items()
    assert file.endswith(name) and key in text and 'style="width:100%' in text
    assert "\nUse {% raw" in text


def test_git_pushes_its_own_files_only(owner, tmp_path):
    site = push_to_a_remote(owner, remote := tmp_path / "remote")
    git(site, "add", owner.write("site/secret.txt", "staged, and not ours"))
    owner.say("/submit", attached="# --amend $(x)\n\nText.")
    owner.say("approve")
    assert git(remote, "log", "--all", "--format=%s", "--name-only").split("\n\n") == [
        "Publish --amend $(x)",
        "content/posts/amend-x.md\n",
    ]


def test_a_plugin_reads_at_once_and_writes_only_what_the_owner_saw(owner, models):
    with FakeCms() as cms:
        owner.write("plugins/cms.yaml", PLUGIN % cms.url)
        owner.edit_roster("[list_posts, ", "[cms_find, cms_create, list_posts, ")
        owner.add_secrets(CMS_KEY="cms-secret")
        owner.draft()
        models.will(calls("cms_find", slug="../a b"), calls("cms_create", draft=1, tags="bread"))
        question = owner.say("@blog send it to the CMS")
        assert '"headLine": "Cold dough"' in question.text
        assert [request.path for request in cms.received] == ["/entries/%2E%2E%2Fa%20b"]
        owner.say("yes")
        owner.press(question.id, "Yes")
        [sent] = map(json.loads, cms.posts)
        assert sent["live"] is True and sent["tags"] == "bread" and "<h2>Sundays</h2>" in sent["html"]


def test_a_private_notes_name_reaches_no_channel_and_no_card(owner, models, monkeypatch):
    line = "Dough proved in the fridge for 12 to 16 hours tastes better, says [[Acme layoffs]]."
    article = f"# Cold dough [[Acme layoffs]]\n\n{line}"
    monkeypatch.setitem(ROUTINE, "suits_channel", plan(line))
    with outlet(owner, "mastodon") as service:
        models.will(reading(), article, corrections(), corrections())
        owner.say(NOTE)
        owner.say("approve all anyway")
        assert service.posts and "Acme" not in f"{owner.posts} {service.posts} {owner.version().image_alt}"


def test_mastodons_limit_is_its_servers_own(owner):
    with outlet(owner, "mastodon") as service:
        service.most = 1000
        owner.draft()
        assert "too long" in owner.say(f"mastodon: {'word ' * 200}").text
        owner.say(f"mastodon: {'word ' * 150}")
        owner.say("approve all")
        assert len(service.posts[0]) > 750


def test_tags_and_the_slug_are_set_with_no_model(owner):
    owner.draft()
    assert "tags: bread, home baking" in owner.say("/tags bread and home baking").text
    owner.say("set the slug to fridge-bread")
    owner.say("approve")
    assert "- home baking" in owner.posts["fridge-bread.md"]
    assert "links to it would break" in owner.say("/slug #1 other").text


def test_a_german_slug_spells_out_its_umlauts(owner):
    piece = replace(owner.app.memory.pieces[owner.draft().piece], language="de")
    assert slug_of(piece, "Süße Brötchen") == "suesse-broetchen"


def test_a_channels_post_that_fails_does_not_hold_the_article_up(owner, models):
    with outlet(owner, "bluesky"):
        models.will(reading(), ARTICLE, plan(None))
        replies = owner.replies(NOTE)
    assert "**bluesky**: Cold dough For two years" in replies[-1].text
    assert any("title and description stand in" in reply.text for reply in replies)


def test_a_photo_goes_before_the_closing_words(owner, models):
    owner.say('/rule Always end with "Happy baking."')
    owner.draft()
    models.will(calls("use_photo", alt="the crumb", in_the_text=True))
    owner.say("put this in the article: the crumb", attachments=[photo(owner)])
    *_, picture, closing = owner.version().body.split("\n\n")
    assert picture.startswith("![the crumb]") and closing == "Happy baking."


def test_the_owner_is_told_that_a_correction_or_a_removal_does_not_reach_a_channel(owner):
    with outlet(owner, "mastodon") as service:
        owner.draft()
        owner.say("approve all")
        owner.say('replace "For two years" with "For two whole years"')
        assert "What went to mastodon stays as it was." in owner.say("approve").text
        owner.say("unpublish 1")
        assert "What went to mastodon stays as it was." in owner.say("yes").text
        assert len(service.posts) == 1
