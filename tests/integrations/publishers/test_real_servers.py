"""WordPress is started here if it is installed. Ghost and Bluesky: see scripts/with_ghost_and_bluesky.sh."""

import getpass
import hashlib
import json
import os
import shutil
import subprocess
from dataclasses import replace
from html import unescape
from pathlib import Path

import httpx
import pytest

from integrations.publishers.api import Api
from integrations.publishers.bluesky import Bluesky
from integrations.publishers.ghost import Ghost
from integrations.publishers.interface import Attempt, Post, Refused, Unclear
from integrations.publishers.lexical import element
from integrations.publishers.mobiledoc import as_lexical
from integrations.publishers.wordpress import WordPress
from tests.fakes.destinations import marked
from tests.fakes.loopback import Response
from tests.integrations.publishers.old_posts import BLOCKS, CARDS, CLASSIC, EVERYTHING, MOBILEDOC, update
from tests.outlets import free_port
from tests.owner import eventually

# One worker, so that WordPress is started once.
pytestmark = pytest.mark.xdist_group("servers")
ARTICLE = "---\ntitle: Fish & <b>chips</b>\ntags: [food]\n---\n## One\n\nText <script>x</script>.\n\nhttps://youtu.be/abcdefghijk"
CONFIG = """<?php
define('DB_NAME', 'wp'); define('DB_USER', '%(user)s'); define('DB_PASSWORD', ''); define('DB_CHARSET', 'utf8mb4');
define('DB_HOST', 'localhost:%(socket)s'); define('WP_HOME', '%(url)s'); define('WP_SITEURL', WP_HOME);
define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true); define('WP_ENVIRONMENT_TYPE', 'local');
$table_prefix = 'wp_';
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
"""
INSTALL = """
define('WP_INSTALLING', true); $_SERVER['HTTP_HOST'] = '127.0.0.1';
function wp_mail() { return true; }
require 'wp-load.php'; require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Test', 'admin', 'admin@example.test', false, '', wp_generate_password());
foreach (['editor', 'author', 'contributor'] as $role) {
    $user = wp_insert_user(['user_login' => $role, 'user_pass' => wp_generate_password(), 'role' => $role]);
    $passwords[$role] = WP_Application_Passwords::create_new_application_password($user, ['name' => 'test'])[0];
}
echo json_encode($passwords);
"""


@pytest.fixture(scope="module")
def wordpress(tmp_path_factory):
    if not (Path("/usr/share/wordpress").exists() and shutil.which("mariadbd") and shutil.which("php")):
        pytest.skip("WordPress, PHP and MariaDB are not installed")
    folder, address, user = tmp_path_factory.mktemp("wp"), f"127.0.0.1:{free_port()}", getpass.getuser()
    site = shutil.copytree("/usr/share/wordpress", folder / "site", ignore_dangling_symlinks=True)
    (site / "wp-config.php").write_text(CONFIG % {"user": user, "socket": folder / "s", "url": f"http://{address}"})
    database = ["--no-defaults", f"--user={user}", f"--datadir={folder}/db", "--innodb-flush-log-at-trx-commit=0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["mariadb-install-db", *database], check=True, **quiet)
    commands = (
        ["mariadbd", *database, f"--socket={folder}/s", "--skip-networking"],
        ["php", "-S", address, "-t", site],
    )
    servers = [subprocess.Popen(command, **quiet) for command in commands]
    try:
        eventually(
            lambda: not subprocess.call(["mariadb", "-S", folder / "s", "-e", "CREATE DATABASE wp"], **quiet), 60
        )
        yield f"http://{address}", json.loads(subprocess.check_output(["php", "-r", INSTALL], cwd=site)), site
    finally:
        for server in servers:
            server.kill()
            server.wait()


def lose_the_answer_to(monkeypatch, matches):
    """The first matching request takes effect, and its answer is lost."""
    call, lost = Api.call, []

    def losing(self, method, path, **request):
        answer = call(self, method, path, **request)
        if not lost and matches(path, str(request.get("json"))):
            lost.append(path)
            raise Unclear("The answer was lost.")
        return answer

    monkeypatch.setattr(Api, "call", losing)
    return lost


def on_wordpress(owner, wordpress, role):
    url, passwords, _ = wordpress
    owner.add_secrets(WORDPRESS_URL=url, WORDPRESS_USER=role, WORDPRESS_PASSWORD=passwords[role])
    owner.configure(paste_channels=["x"])
    owner.say("/submit", attached=ARTICLE)
    return httpx.Client(base_url=url, auth=(role, passwords[role]), params={"rest_route": "/wp/v2/posts"}, timeout=30)


@pytest.mark.parametrize("status", ["'draft'", "'publish'"])
def test_wordpress_gets_one_post_when_an_answer_is_lost(owner, wordpress, monkeypatch, status):
    admin = on_wordpress(owner, wordpress, "editor")
    lost = lose_the_answer_to(monkeypatch, lambda path, body: status in body)
    assert "Published" in owner.say("approve").text and lost
    [release] = owner.app.memory.releases.in_state("sent")
    [post] = admin.get("/", params={"search": f"masthead{release.post['marker']}", "status": "any"}).json()
    assert post["status"] == "publish" and post["tags"] and post["featured_media"]
    assert "<b>" not in post["title"]["rendered"] and "<script" not in post["content"]["rendered"]
    assert 'embed/abcdefghijk" style="width:100%' in post["content"]["rendered"]


@pytest.mark.parametrize("record_is_lost", [False, True])
def test_a_restore_overwrites_no_edit_made_in_wordpress(owner, masthead, wordpress, record_is_lost):
    admin = on_wordpress(owner, wordpress, "editor")
    masthead("run", "backup")
    owner.say("approve")
    post = {"rest_route": f"/wp/v2/posts/{owner.app.memory.releases.on_the_blog(1).receipt['id']}"}
    content = admin.get("/", params=post | {"context": "edit"}).json()["content"]["raw"]
    admin.post("/", params=post, json={"content": f"Edited there. {content}"}).raise_for_status()
    owner.restart()
    if record_is_lost:
        shutil.rmtree(owner.home.data / "sent")
        owner.write("data/masthead.db", b"noise" * 1000)
    masthead("restore")
    assert "Published" not in owner.say("approve 1").text
    assert "Edited there." in admin.get("/", params=post).json()["content"]["rendered"]


def test_wordpress_drafts_stripping_updates_and_edits_made_there(owner, wordpress):
    admin = on_wordpress(owner, wordpress, "author")
    owner.say("/cms_draft")
    assert "hidden draft" in owner.say("yes").text
    assert "stripped <iframe>" in owner.say("approve").text
    owner.say('/replace #1 "Text" with "Prose"')
    assert "Published" in owner.say("approve").text
    [post] = {release.receipt["id"] for release in owner.app.memory.releases.in_state("sent")}
    admin.post("/", params={"rest_route": f"/wp/v2/posts/{post}"}, json={"content": "Edited there."}).raise_for_status()
    owner.say('/replace #1 "Prose" with "Verse"')
    assert "will not overwrite" in owner.say("approve").text


def wordpress_as(wordpress, role, images=Path()):
    url, passwords, _ = wordpress
    return WordPress(url, role, passwords[role], images)


def test_the_wordpress_probe_tells_what_each_role_may_do(wordpress):
    assert wordpress_as(wordpress, "editor").probe() == "logged in as editor, who may publish"
    assert "no video players" in wordpress_as(wordpress, "author").probe()
    with pytest.raises(Refused, match="an Author or an Editor"):
        wordpress_as(wordpress, "contributor").probe()
    with pytest.raises(Refused, match="application password"):
        WordPress(wordpress[0], "editor", "wrong", Path()).probe()


def php(wordpress, code, given=None):
    """Runs inside WordPress, with `$given`, and returns what the code returns."""
    start = (
        "require 'wp-load.php'; wp_set_current_user(1); $given = json_decode(file_get_contents('php://stdin'), true);"
    )
    command = ["php", "-r", f"{start} echo json_encode((function () use ($given) {{ {code} }})());"]
    return json.loads(subprocess.check_output(command, cwd=wordpress[2], input=json.dumps(given).encode()))


def add_posts(wordpress, *posts):
    insert = "(string) wp_insert_post(wp_slash($post + ['post_status' => 'publish']))"
    return php(wordpress, f"return array_map(fn($post) => {insert}, $given);", posts)


def stored(wordpress, post_id):
    url, passwords, _ = wordpress
    query = {"rest_route": f"/wp/v2/posts/{post_id}", "context": "edit"}
    return httpx.get(url, params=query, auth=("editor", passwords["editor"]), timeout=30).json()


def test_a_new_post_is_ordinary_blocks_and_shows_what_was_written(wordpress):
    front_matter = "---\ndate: 2019-05-06 07:08:09 +0200\ncategories: [Tools & sheds]\n---"
    post = Post("Blocks", EVERYTHING, "za1", front_matter=front_matter, is_owners=True)
    kept = stored(wordpress, wordpress_as(wordpress, "editor").send(post, Attempt()).id)
    code = "return [array_column(parse_blocks($given[0]), 'innerHTML', 'blockName'), get_cat_name($given[1])];"
    blocks, category = php(wordpress, code, [kept["content"]["raw"], kept["categories"][0]])
    names = ("paragraph", "more", "heading", "list", "quote", "code", "table", "separator", "image", "html")
    assert set(blocks) == {"", *(f"core/{name}" for name in names)} and not blocks[""].strip()
    assert (kept["date_gmt"], category) == ("2019-05-06T05:08:09", "Tools &amp; sheds")
    shown = kept["content"]["rendered"]
    assert "wrapped here" in shown and shown.count("<br") == 1 and "&lt;!--more" not in shown
    assert unescape(shown).count("[gallery]") == 3 and "wp-audio-shortcode" in shown
    assert shown.count("<iframe") == 1 and "?start=90" in shown and "&lt;b&gt;" in shown
    assert all(part in shown for part in ('href="#fn1"', 'id="fn1"', 'href="#fnref1"', 'id="fnref1"'))


def test_an_author_schedules_a_post_and_is_told_what_did_not_work(wordpress, tmp_path):
    blog = wordpress_as(wordpress, "author", tmp_path)
    post = Post("Later", '[audio src="a.mp3"]', "za2", front_matter='+++\ndate = 2099-01-02\ncategories = ["New"]\n+++')
    receipt = blog.send(post, Attempt())
    assert "not public yet" in receipt.note and "2099-01-02" in receipt.note and "there: New." in receipt.note
    assert "[audio" in unescape(stored(wordpress, receipt.id)["content"]["rendered"]) and not blog.read(receipt.id)
    (tmp_path / "a.svg").write_text("<svg/>")
    with pytest.raises(Refused, match=r"refused the image a\.svg"):
        blog.send(Post("Drawn", "![](image:a.svg)", "za3"), Attempt())


def test_a_post_of_the_released_version_is_found_and_updated(wordpress):
    content = "<p>Text.</p>\n<!-- mastheadza4 -->"
    [post_id] = add_posts(wordpress, {"post_title": "Released", "post_content": content})
    blog, post = wordpress_as(wordpress, "editor"), Post("Released", "Text.", "za4")
    receipt = blog.send(post, Attempt(is_repeat=True))
    released = hashlib.sha256(repr(["publish", "Released", content, ""]).encode()).hexdigest()
    blog.send(replace(post, body="Prose."), Attempt(earlier=replace(receipt, fingerprint=released)))
    assert receipt.id == post_id and blog.read(post_id).body == "Prose."


def test_an_old_post_loses_its_last_tag_and_is_hidden_with_its_text_untouched(wordpress):
    [post_id] = add_posts(wordpress, {"post_title": "Rust", "post_content": CLASSIC, "tags_input": ["rust"]})
    blog = wordpress_as(wordpress, "editor")
    post, attempt = update(blog, post_id, "", "")
    receipt = blog.send(replace(post, tags=[]), attempt)
    assert not blog.read(post_id).tags
    assert not blog.send(replace(post, body="Other words.", public=False), Attempt(earlier=receipt)).note
    assert blog.read_hidden(post_id).body == post.body


def test_wordpress_lists_and_reads_only_what_is_public(wordpress):
    hidden = [{"post_status": "draft"}, {"post_status": "private"}, {"post_password": "secret"}]
    public = {"post_title": "Salt &amp; pepper", "post_content": CLASSIC, "tags_input": ["R&D"]}
    ids = add_posts(wordpress, public, *(public | post for post in hidden))
    for role in ("editor", "author"):
        blog = wordpress_as(wordpress, role)
        stamps = blog.listing()
        assert stamps.keys() & set(ids) == {ids[0], ids[3]}
        post, *others = map(blog.read, ids)
        assert (post.title, post.tags, post.description, others) == ("Salt & pepper", ["R&D"], "", [None] * 3)
        assert post.categories == ["Uncategorized"]
        assert "10^6" in post.body and post.address in stamps[ids[0]] and bool(post.fingerprint) == (role == "editor")


MEMBERS_PLUGIN = """<?php
add_shortcode('members', fn($attributes, $text) => is_user_logged_in() ? $text : 'Join to read this.');
add_filter('the_content', fn($text) => get_the_title() == 'Paid' && !is_user_logged_in() ? 'Join.' : $text);
add_filter('rest_authentication_errors', fn($error) =>
    get_option('closed') && empty($_SERVER['PHP_AUTH_USER']) ? new WP_Error('no', 'No.', ['status' => 401]) : $error);
"""


def test_a_post_that_a_plugin_hides_from_visitors_is_not_read(wordpress):
    plugin = wordpress[2] / "wp-content/mu-plugins/members.php"
    plugin.parent.mkdir(exist_ok=True)
    plugin.write_text(MEMBERS_PLUGIN)
    texts = {
        "Open": "It's 2x3 metres -- or so :D",
        "Part": "The code is [members]zebra[/members].",
        "Paid": "All of it.",
    }
    ids = add_posts(wordpress, *({"post_title": title, "post_content": text} for title, text in texts.items()))
    for role in ("editor", "author"):
        assert [post.title for post in map(wordpress_as(wordpress, role).read, ids) if post] == ["Open"]
    php(wordpress, "return update_option('closed', 1);")
    assert [post.title for post in map(wordpress_as(wordpress, "editor").read, ids[:2]) if post] == ["Open"]
    plugin.unlink()


def test_an_old_wordpress_post_changes_only_where_the_owner_changed_it(wordpress, monkeypatch):
    old = {"post_title": "<i>Old</i>", "post_content": BLOCKS, "post_excerpt": "<b>Own</b>", "tags_input": ["old"]}
    [post_id] = add_posts(wordpress, old | {"post_date": "2015-01-02 03:04:05"})
    blog, before = wordpress_as(wordpress, "editor"), stored(wordpress, post_id)
    post, attempt = update(blog, post_id, "tpyo", "typo")
    lose_the_answer_to(monkeypatch, lambda path, body: "'publish'" in body)
    with pytest.raises(Unclear):
        blog.send(post, attempt)
    assert blog.send(post, attempt).fingerprint == blog.read(post_id).fingerprint
    after = stored(wordpress, post_id)
    assert after["content"]["raw"] == BLOCKS.replace("tpyo", "typo")
    assert {key for key in before if before[key] != after[key]} <= {"content", "modified", "modified_gmt", "_links"}
    post, attempt = update(blog, post_id, "typo", "slip")
    php(wordpress, "return wp_set_post_tags($given, 'theirs');", post_id)
    with pytest.raises(Refused, match="will not overwrite"):
        blog.send(post, attempt)
    post, attempt = update(blog, post_id, "", "")
    blog.send(replace(post, public=False), attempt)
    assert blog.read(post_id) is None


@pytest.fixture(scope="module")
def ghost():
    if not (url := os.environ.get("TEST_GHOST_URL")):
        pytest.skip("the real Ghost is opt-in")
    admin = httpx.Client(base_url=f"{url}/ghost/api/admin", headers={"Origin": url}, timeout=60)
    login = {"email": "test@example.org", "password": "quite-a-long-phrase-71"}
    admin.post("authentication/setup/", json={"setup": [login | {"name": "Test", "blogTitle": "Test"}]})
    admin.post("session/", json={"username": login["email"], "password": login["password"]})
    made = admin.post("integrations/?include=api_keys", json={"integrations": [{"name": "m"}]}).json()
    return url, next(key["secret"] for key in made["integrations"][0]["api_keys"] if key["type"] == "admin"), admin


def add_to_ghost(admin, **fields):
    post = {"title": "Old", "status": "published"} | fields
    return admin.post("posts/?formats=html,lexical", json={"posts": [post]}).json()["posts"][0]


def test_an_old_ghost_post_keeps_its_cards(ghost):
    url, key, admin = ghost
    blog, lexical = Ghost(url, key, Path()), json.dumps({"root": element("root", CARDS)})
    before = add_to_ghost(admin, lexical=lexical, tags=["old", "#inner"], custom_excerpt="Own")
    hidden = [add_to_ghost(admin, **fields)["id"] for fields in ({"visibility": "members"}, {"status": "draft"})]
    listed = blog.listing()
    assert before["url"] in listed[before["id"]] and not listed.keys() & set(hidden) and not any(map(blog.read, hidden))
    assert [bool(blog.read_hidden(post)) for post in (before["id"], *hidden)] == [False, False, True]
    post, attempt = update(blog, before["id"], "tpyo", "typo")
    added = "## New\n\n*So* [it](https://example.org/) is.\n\n3. Three\n\n> Said\n\n```sh\nls\n```"
    receipt = blog.send(replace(post, body=f"{post.body}\n\n{added}", tags=["old", "new"]), attempt)
    [after] = admin.get(f"posts/{before['id']}/?formats=html,lexical").json()["posts"]
    assert json.loads(after["lexical"])["root"]["children"][:-5] == json.loads(
        json.dumps(CARDS).replace("tpyo", "typo")
    )
    assert after["html"].startswith(before["html"].replace("tpyo", "typo")) and "<em>So</em>" in after["html"]
    assert [tag["name"] for tag in after["tags"]] == ["old", "#inner", "new"]
    assert all(before[name] == after[name] for name in ("url", "published_at", "custom_excerpt"))
    assert blog.read(before["id"]).body.endswith(added) and blog.read(before["id"]).fingerprint == receipt.fingerprint


def test_the_ghost_probe_needs_the_right_key(ghost):
    url, key, _ = ghost
    assert "accepted" in Ghost(url, key, Path()).probe()
    with pytest.raises(Refused, match="GHOST_ADMIN_KEY"):
        Ghost(url, f"{key.partition(':')[0]}:{'ab' * 32}", Path()).probe()


def test_mobiledoc_is_converted_as_ghost_does_it(ghost):
    ours = add_to_ghost(ghost[2], lexical=json.dumps({"root": element("root", as_lexical(MOBILEDOC))}))
    assert ours["html"] == add_to_ghost(ghost[2], mobiledoc=json.dumps(MOBILEDOC))["html"]


def test_ghost_takes_dates_and_footnotes(ghost):
    url, key, admin = ghost
    blog, post = Ghost(url, key, Path()), Post("Dated", EVERYTHING, "b1", front_matter="---\ndate: 2019-05-06\n---")
    receipt = blog.send(post, Attempt())
    assert blog.send(post, Attempt(is_repeat=True)) == receipt
    [kept] = admin.get(f"posts/{receipt.id}/?formats=html").json()["posts"]
    assert kept["published_at"].startswith("2019-05-06") and "more--" not in kept["html"]
    assert 'href="#fn1"' in kept["html"] and 'id="fn1"' in kept["html"] and "?start=90" in kept["html"]
    later = blog.send(Post("Later", "Text.", "b2", slug="later", front_matter="---\ndate: 2099-01-02\n---"), Attempt())
    assert "not public yet" in later.note and later.address == f"{url}/later/" and not blog.read(later.id)


def test_ghost(owner, ghost, monkeypatch):
    url, key, admin = ghost
    owner.add_secrets(GHOST_URL=url, GHOST_ADMIN_KEY=key)
    owner.configure(paste_channels=["x"])
    owner.say("/submit", attached=ARTICLE)
    lost = lose_the_answer_to(monkeypatch, lambda path, body: "'draft'" in body)
    assert "Published" in owner.say("approve").text and lost
    owner.say('/replace #1 "Text" with "Prose"')
    owner.say("approve")
    [post] = admin.get("posts/?formats=html&filter=tag:food").json()["posts"]
    assert post["feature_image"] and "Prose" in post["html"] and 'style="width:100%' in post["html"]
    admin.put(f"posts/{post['id']}/", json={"posts": [{"title": "Edited there", "updated_at": post["updated_at"]}]})
    owner.say("unpublish")
    owner.say("yes")
    [post] = admin.get(f"posts/{post['id']}/").json()["posts"]
    assert (post["title"], post["status"]) == ("Edited there", "draft")


@pytest.mark.skipif("TEST_BLUESKY_URL" not in os.environ, reason="the real Bluesky is opt-in")
def test_bluesky(owner, site, monkeypatch):
    url = os.environ["TEST_BLUESKY_URL"]
    account = {"handle": "writer.test", "email": "writer@test.com", "password": "a-password"}
    httpx.post(f"{url}/xrpc/com.atproto.server.createAccount", json=account, timeout=60).raise_for_status()
    owner.add_secrets(BLUESKY_URL=url, BLUESKY_HANDLE="writer.test", BLUESKY_PASSWORD="a-password")
    owner.configure(blog_url=site.url)
    site.pages["/cafe/"] = Response("Here")
    owner.say("/submit", attached="# Café 🍞\n\nText.")
    lost = lose_the_answer_to(monkeypatch, lambda path, body: "putRecord" in path)
    assert "bsky.app" in owner.say("approve all").text and lost
    query = {"repo": "writer.test", "collection": "app.bsky.feed.post"}
    [record] = httpx.get(f"{url}/xrpc/com.atproto.repo.listRecords", params=query).json()["records"]
    assert record["value"]["text"].startswith("Café 🍞") and record["value"]["embed"]["external"]["thumb"]
    bluesky = Bluesky(url, "@writer.test", "a-password", Path())
    assert bluesky.probe() == "logged in as @writer.test"
    bluesky.send(Post("", "🍞 #bread @writer.test @gone.test example.org", "c1"), Attempt())
    newest, _ = httpx.get(f"{url}/xrpc/com.atproto.repo.listRecords", params=query).json()["records"]
    assert [shown for shown, _ in marked(newest["value"])] == ["#bread", "@writer.test", "example.org"]


def test_a_post_edited_as_a_wordpress_draft_is_published_again_with_its_picture_uploaded_once(owner, wordpress):
    on_wordpress(owner, wordpress, "editor")
    for text in ('change the title to "Hidden dough"', "approve", "/unpublish #1", "yes"):
        owner.say(text)
    blog, post_id = wordpress_as(wordpress, "editor"), owner.app.memory.releases.on_the_blog(1).receipt["id"]
    assert len(blog._call("GET", "media", {"search": Path(owner.version().image).stem})) == 1
    blog._call("POST", f"posts/{post_id}", json={"title": "Edited dough"})
    owner.say("/update #1")
    owner.say("approve")
    assert blog.read(post_id).title == "Edited dough"
