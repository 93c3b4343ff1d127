"""WordPress is started here if it is installed. Ghost and Bluesky: see scripts/with_ghost_and_bluesky.sh."""

import getpass
import json
import os
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from integrations.publishers.api import Api
from integrations.publishers.interface import Unclear
from tests.fakes.loopback import Response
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
foreach (['editor', 'author'] as $role) {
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
        yield f"http://{address}", json.loads(subprocess.check_output(["php", "-r", INSTALL], cwd=site))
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
    url, passwords = wordpress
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


@pytest.mark.skipif("TEST_GHOST_URL" not in os.environ, reason="the real Ghost is opt-in")
def test_ghost(owner, monkeypatch):
    url = os.environ["TEST_GHOST_URL"]
    admin = httpx.Client(base_url=f"{url}/ghost/api/admin", headers={"Origin": url}, timeout=60)
    login = {"email": "test@example.org", "password": "quite-a-long-phrase-71"}
    admin.post("authentication/setup/", json={"setup": [login | {"name": "Test", "blogTitle": "Test"}]})
    admin.post("session/", json={"username": login["email"], "password": login["password"]})
    keys = admin.post("integrations/?include=api_keys", json={"integrations": [{"name": "m"}]}).json()["integrations"][
        0
    ]["api_keys"]
    owner.add_secrets(GHOST_URL=url, GHOST_ADMIN_KEY=next(key["secret"] for key in keys if key["type"] == "admin"))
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
    assert "will not overwrite" in owner.say("yes").text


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
