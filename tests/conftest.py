import os
import re
import socket

import pytest
from hypothesis import settings

from integrations.models import hub
from masthead import cli
from tests.fakes.loopback import Site
from tests.fakes.models import FakeModels
from tests.fakes.telegram import FakeTelegram
from tests.owner import PUBLIC_DATA, Owner
from tests.serving import add_bot, serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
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
