import pytest

from integrations.errors import ServiceError
from integrations.models import hub
from tests.fakes.loopback import Response

WEIGHTS = bytes(range(256)) * 1000
COMMIT = "a" * 40


def test_a_download_says_its_size_resumes_and_happens_once(site, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", site.url)
    monkeypatch.setattr(
        "huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE",
        site.url + "/{repo_id}/resolve/{revision}/{filename}",
    )
    files = [{"rfilename": "m.gguf"}, {"rfilename": "other.bin"}]
    site.pages["/api/models/a/b"] = Response({"id": "a/b", "sha": COMMIT, "siblings": files})

    def breaks_halfway(request):
        if start := request.headers.get("Range"):
            return Response(WEIGHTS[int(start[6:-1]) :], 206)
        return Response(
            WEIGHTS[:100_000], headers={"Content-Length": len(WEIGHTS), "ETag": "e", "X-Repo-Commit": COMMIT}
        )

    site.pages[f"/a/b/resolve/{COMMIT}/m.gguf"] = breaks_halfway
    told = []
    with pytest.raises(ServiceError, match="it resumes"):
        hub.prepared("a/b/m.gguf", ["m.gguf"], told.append)
    folder = hub.prepared("a/b/m.gguf", ["m.gguf"], told.append)
    assert (folder / "m.gguf").read_bytes() == WEIGHTS
    assert site.received[-1].headers["Range"] == "bytes=100000-"
    assert "MB" in told[0]
    site.received.clear()
    hub.prepared("a/b/m.gguf", ["m.gguf"], told.append)
    assert not site.received
