"""With the real generators."""

import subprocess
from dataclasses import replace
from urllib.parse import unquote, urlsplit

import pytest

from integrations.markdown import parser
from integrations.publishers import folder_change
from integrations.publishers.interface import Attempt, Refused
from integrations.sites import build
from tests.sites import ASTRO, ASTRO_BLOG, HUGO, JEKYLL, POST, Blog, needs_astro, needs_hugo, needs_jekyll

BROKEN = {"body": "![a](image:card.png) {{< nothing >}}", "is_owners": True}


def pages(blog, *command):
    output = blog.root.parent / "built"
    subprocess.run([*command, "--destination", output], cwd=blog.root, check=True, capture_output=True)
    return {f"/{p.relative_to(output)}".removesuffix("index.html"): p.read_text() for p in output.rglob("*.html")}


def path(address):
    return unquote(urlsplit(address).path)


@needs_hugo
def test_hugo_builds_an_awkward_post_and_the_old_ones_where_they_are_said_to_be(tmp_path):
    old = {
        "hugo.toml": HUGO["hugo.toml"] + '[permalinks]\nposts = "/:year/:month/:slug/"',
        "content/posts/a/index.md": '+++\ntitle = "Über C++ & Go: why?"\ndate = 2020-01-02\n+++\n',
        "content/posts/b.md": "---\ntitle: B\nslug: My_Slug\ndate: 2021-03-04T23:30:00-08:00\n---\n",
        "content/posts/2019/c.md": '{"title": "C", "date": "2019-01-01", "url": "/see.html"}\n',
    }
    blog = Blog(tmp_path, HUGO | old)
    before = blog.files()
    body = "Use {{< nothing here >}} or {{% open.\n\n```\n{{< fenced >}}\n```\n\nhttps://youtu.be/abcdefghijk?t=1m30s"
    receipt = blog.send(title='No: "yes" & --- #1', body=body)
    assert {name for name in blog.files().keys() - before.keys() if "cold-dough" not in name} == set()
    built = pages(blog, "hugo")
    page = built[path(receipt.address)]
    assert receipt.address == "https://example.org/2024/05/cold-dough/"
    assert page.startswith("No: &#34;yes&#34; &amp; --- #1|")
    assert "nothing here" in page and "{{&lt; fenced &gt;}}" in page and "/embed/abcdefghijk?start=90&" in page
    addresses = {path(blog.folder.read(name).address) for name in blog.folder.listing()}
    assert len(addresses) == 4 and addresses <= built.keys()


@needs_hugo
def test_what_breaks_the_build_is_taken_back(tmp_path):
    blog = Blog(tmp_path, HUGO | {"content/posts/old/index.md": "---\ntitle: Old\n---\n"})
    for earlier in (None, blog.send(slug="first", marker="first")):
        before = blog.files()
        with pytest.raises(Refused, match='shortcode "nothing" not found'):
            blog.send(earlier, **BROKEN)
        assert blog.files() == before


@needs_hugo
@pytest.mark.parametrize("is_update", [False, True])
def test_a_crash_during_the_build_is_safe_to_repeat(tmp_path, monkeypatch, is_update):
    blog = Blog(tmp_path, HUGO | {"content/posts/old.md": "Old.", "static/images/old.png": ""})
    attempt = Attempt(earlier=blog.send() if is_update else None)
    before = blog.files()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(folder_change, "build", lambda *_: 1 / 0)
        blog.folder.send(replace(POST, **BROKEN), attempt)
    with pytest.raises(Refused, match="nothing"):
        blog.folder.send(replace(POST, **BROKEN), replace(attempt, is_repeat=True))
    assert blog.files() == before


@needs_hugo
def test_what_a_build_cannot_show_is_said(tmp_path, monkeypatch):
    blog = Blog(tmp_path, HUGO)
    assert "built no page" in blog.send(date="2999-01-01T00:00:00+00:00").note
    blog.write("content/about.md", "---\ntitle: A\n---\n{{< gone >}}")
    receipt = blog.send(slug="b", marker="b")
    assert "without it either" in receipt.note and "gone" in receipt.note and "It rests." in blog.text(receipt)
    monkeypatch.setattr(build, "TIME_LIMIT_SECONDS", 0)
    assert "too long" in blog.send(slug="c", marker="c").note


@needs_hugo
def test_hugo_hides_a_post_even_if_it_builds_everything(tmp_path):
    blog = Blog(tmp_path, HUGO | {"hugo.toml": "buildDrafts = true\nbuildExpired = true"})
    blog.send(blog.send(), public=False)
    assert not any("It rests" in page for page in pages(blog, "hugo").values())
    assert not list(tmp_path.glob("built/**/*dough*"))


@needs_jekyll
def test_jekyll_gives_a_post_the_sites_layout_and_its_dated_address(tmp_path):
    old = {
        "_config.yml": "url: https://example.org\nunpublished: true\ntimezone: Asia/Tokyo",
        "_posts/2020-01-02-Old_one.md": "---\ndate: 2020-01-02 23:00:00 -0500\ncategories: Food notes\n---\nOld.",
    }
    blog = Blog(tmp_path, JEKYLL | old, "_posts")
    before = blog.files()
    receipt = blog.send(body="Use {% open and {{ this }}.", tags=["Food"])
    assert blog.files().keys() - before.keys() == {"_posts/2024-05-06-cold-dough.md"}
    blog.send(slug="secret", marker="secret", body="Secret.", public=False)
    built = pages(blog, "jekyll", "build")
    assert receipt.address == "https://example.org/food/2024/05/06/cold-dough.html"
    assert built[path(receipt.address)].startswith("<main><p>Use {% open and {{ this }}.")
    assert built.keys() == {path(blog.folder.read(name).address) for name in blog.folder.listing()}
    assert len(built) == 2


@needs_astro
def test_astro_gets_a_relative_image_and_the_address_comes_from_its_build(tmp_path):
    blog = Blog(tmp_path, ASTRO_BLOG)
    (blog.root / "node_modules").symlink_to(ASTRO)
    before = blog.files()
    receipt = blog.send(image="card.png")
    assert receipt.address == "https://example.org/writing/cold-dough.v1/"
    assert "heroImage: ../../assets/card.png\n" in blog.text(receipt) and "'May 06 2024'" in blog.text(receipt)
    assert blog.files().keys() - before.keys() == {
        "src/content/blog/cold-dough.md",
        "src/assets",
        "src/assets/card.png",
    }


@needs_hugo
def test_a_times_sign_is_no_emphasis(tmp_path):
    blog, body = Blog(tmp_path, HUGO), "From 52*14 to 42*24, *really*, or `2*3`."
    shown = "From 52*14 to 42*24, <em>really</em>, or <code>2*3</code>."
    address = blog.send(body=body).address
    assert shown in pages(blog, "hugo")[path(address)]
    assert shown in parser().render(body)
