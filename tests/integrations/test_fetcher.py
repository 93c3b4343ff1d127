import pytest

from integrations.errors import ServiceError
from integrations.web import fetcher
from integrations.web.fetcher import Fetcher
from tests.fakes.loopback import Response


@pytest.mark.parametrize("address", ["127.0.0.1", "10.1.2.3", "192.168.0.9", "169.254.1.1", "::1", "::ffff:10.0.0.1"])
def test_a_name_that_resolves_to_a_private_address_is_refused(address):
    with pytest.raises(ServiceError, match="private address"):
        Fetcher([], lambda host: [address]).get("http://innocent.test/")


def test_every_redirect_is_checked(site):
    port = site.url.rpartition(":")[2]
    site.pages["/"] = Response(status=302, headers={"Location": f"http://inner.test:{port}/secret"})
    with pytest.raises(ServiceError, match="test is a private address"):
        Fetcher(["outer.test"], lambda host: ["127.0.0.1"]).get(f"http://outer.test:{port}/")
    assert [(request.path, request.headers["Host"]) for request in site.received] == [("/", f"outer.test:{port}")]


def test_limits(site, monkeypatch):
    monkeypatch.setattr(fetcher, "MAX_BYTES", 1000)
    site.pages |= {"/loop": Response(status=302, headers={"Location": "/loop"}), "/big": Response("x" * 2000)}
    for url, cause in (
        (f"{site.url}/loop", "redirects"),
        (f"{site.url}/big", "limit"),
        ("file:///notes.md", "not a web address"),
    ):
        with pytest.raises(ServiceError, match=cause):
            Fetcher(["127.0.0.1"]).get(url)
