import contextlib
import gc
import os
import re
import socket
import sqlite3
import threading
from functools import partialmethod

import pytest
from cheroot import wsgi
from hypothesis import Phase, settings
from jinja2 import FileSystemBytecodeCache
from jinja2.sandbox import SandboxedEnvironment
from wsgidav.wsgidav_app import WsgiDAVApp

from integrations.models import hub
from integrations.nextcloud import Nextcloud
from masthead import cli
from tests.fakes.loopback import Site
from tests.fakes.models import FakeModels
from tests.fakes.notion import TOKEN, FakeNotion
from tests.fakes.telegram import FakeTelegram
from tests.owner import PUBLIC_DATA, Owner
from tests.serving import add_bot, serving

# The workers share the cores, and numpy's idle threads would spin on them. Workers and child processes inherit this.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Many tests start a process, and each would compile the whole source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# With so many libraries loaded, each search for garbage takes half a second.
gc.set_threshold(50_000)
# Shrinking a failed run of a whole home takes five minutes.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150, phases=[Phase.explicit, Phase.generate]
)
settings.load_profile("seeded")

SERVICE_VARIABLE = re.compile(
    r"(MASTHEAD|ANTHROPIC|MODEL|OPENAI|TELEGRAM|NOTION|NEXTCLOUD|GITHUB|WORDPRESS|GHOST|MASTODON|BLUESKY|RESEND|SMTP|NEWSLETTER|"
    r"TAVILY|SEARXNG|FIRECRAWL)_|(?i:\w+_proxy$)"
)


@pytest.fixture(autouse=True)
def _sealed(monkeypatch):
    """No test reaches a real service: no keys, and no connection beyond this machine."""
    for name in filter(SERVICE_VARIABLE.match, list(os.environ)):
        monkeypatch.delenv(name)
    look_up = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        assert host in ("127.0.0.1", "localhost", b"127.0.0.1", None), f"a test tried to reach {host}"
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """No test cuts the power, and the waits would take a fifth of the suite's time."""
    connect = sqlite3.connect

    def unsynchronised(*arguments, **options):
        connection = connect(*arguments, **options)
        with contextlib.suppress(sqlite3.DatabaseError):
            connection.execute("PRAGMA synchronous = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", unsynchronised)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture(autouse=True, scope="session")
def _prompts_compiled_once(tmp_path_factory):
    """Each test's home would compile them anew. Jinja keeps them by their text, so a home's own are still used."""
    compiled = FileSystemBytecodeCache(tmp_path_factory.mktemp("prompts"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            SandboxedEnvironment, "__init__", partialmethod(SandboxedEnvironment.__init__, bytecode_cache=compiled)
        )
        yield


@pytest.fixture
def models():
    with FakeModels() as fake:
        yield fake
    assert not fake.script, "the model was not called as often as the test expected"


@pytest.fixture
def site():
    with Site() as fake:
        yield fake


@pytest.fixture
def owner(tmp_path, models):
    owner = Owner(tmp_path / "home", models)
    yield owner
    owner.restart()


@pytest.fixture
def small_model_owner(owner):
    owner.configure(model_url=f"{owner.models.url}/v1", model="tiny:2b")
    return owner


@pytest.fixture
def masthead(owner, capsys):
    """Runs the command in this process. Returns its exit code, standard output and standard error."""

    def run(*arguments):
        code = cli.main(["--home", str(owner.home.path), *map(str, arguments)])
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def public_data():
    if not PUBLIC_DATA.exists():
        pytest.skip("../shared/data is not here")
    return PUBLIC_DATA


@pytest.fixture
def needs_model():
    def check(name):
        if not hub.model_folder(name).exists():
            pytest.skip(f"{name} has not been downloaded")

    return check


@pytest.fixture
def telegram(owner):
    with FakeTelegram() as fake:
        add_bot(owner, fake)
        yield fake


@pytest.fixture
def bot(owner, telegram):
    """The fake Telegram, with Masthead serving behind it."""
    with serving(owner):
        yield telegram


@pytest.fixture
def cloud(owner, tmp_path):
    """A real WebDAV server. Its files are in `cloud.disk`, and its requests in `cloud.methods`."""
    (disk := tmp_path / "dav").mkdir()
    dav = WsgiDAVApp(
        {
            "provider_mapping": {"/remote.php/dav/files/alice": str(disk)},
            "simple_dc": {"user_mapping": {"*": {"alice": {"password": "test"}}}},
            "http_authenticator": {"accept_basic": True, "accept_digest": False, "default_to_digest": False},
            "logging": {"enable": False},
        }
    )
    methods = []
    server = wsgi.Server(
        ("127.0.0.1", 0), lambda request, start: methods.append(request["REQUEST_METHOD"]) or dav(request, start)
    )
    server.expiration_interval = 0.02
    server.prepare()
    threading.Thread(target=server.serve, daemon=True).start()
    client = Nextcloud(f"http://127.0.0.1:{server.bind_addr[1]}", "alice", "test")
    client.disk, client.methods = disk, methods
    owner.add_secrets(NEXTCLOUD_URL=client.url, NEXTCLOUD_USER="alice", NEXTCLOUD_PASSWORD="test")
    yield client
    server.stop()


@pytest.fixture
def notion(owner):
    with FakeNotion() as fake:
        owner.add_secrets(NOTION_TOKEN=TOKEN, NOTION_API_URL=fake.url)
        yield fake
