"""The web desk through a real HTTP client, or a real browser."""

import shutil
from contextlib import contextmanager

import httpx
import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def visitor(server):
    return httpx.Client(base_url=server.url, headers={"Origin": server.url}, follow_redirects=True, trust_env=False)


def log_in(client, app):
    return client.post("/login", data={"code": app.team.logins.link().partition("=")[2]})


@contextmanager
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET).new_page()
