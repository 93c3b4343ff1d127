import hashlib

import numpy as np
import pytest

from crew.text.similarity import Similarity
from integrations.errors import ServiceError
from integrations.models import embeddings, hub
from tests.fakes.loopback import Response

WEIGHTS = bytes(range(256)) * 1000
FIRST, SECOND = "a" * 40, "b" * 40


@pytest.fixture
def publish(site, tmp_path, monkeypatch):
    """Makes a revision the newest of a/b. The first download of its file breaks off at `breaks_at`."""
    monkeypatch.setattr(hub, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", site.url)
    monkeypatch.setattr(
        "huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE",
        site.url + "/{repo_id}/resolve/{revision}/{filename}",
    )

    def publish(commit, content, breaks_at=None, etag=""):
        files = [{"rfilename": "m.gguf"}, {"rfilename": "other.bin"}]
        site.pages["/api/models/a/b"] = Response({"id": "a/b", "sha": commit, "siblings": files})
        etag = etag or hashlib.sha256(content).hexdigest()

        def serve(request):
            if start := request.headers.get("Range"):
                return Response(content[int(start[6:-1]) :], 206)
            headers = {"Content-Length": len(content), "ETag": f'"{etag}"', "X-Repo-Commit": commit}
            return Response(content[:breaks_at], headers=headers)

        site.pages[f"/a/b/resolve/{commit}/m.gguf"] = serve

    return publish


def download(notify=len):
    return (hub.prepared("a/b/m.gguf", ["m.gguf"], notify) / "m.gguf").read_bytes()


def test_a_download_says_its_size_resumes_and_happens_once(site, publish):
    publish(FIRST, WEIGHTS, breaks_at=100_000)
    told = []
    with pytest.raises(ServiceError, match="it resumes"):
        download(told.append)
    assert download() == WEIGHTS
    assert site.received[-1].headers["Range"] == "bytes=100000-"
    assert "MB" in told[0]
    site.received.clear()
    download()
    assert not site.received


def test_a_download_starts_again_when_the_model_has_changed(publish, tmp_path):
    publish(FIRST, WEIGHTS, breaks_at=100_000)
    with pytest.raises(ServiceError, match="it resumes"):
        download()
    publish(SECOND, WEIGHTS[::-1])
    assert download() == WEIGHTS[::-1]
    assert len(list(tmp_path.rglob("m.gguf"))) == 1


@pytest.mark.parametrize(
    "etag", [hashlib.sha256(WEIGHTS).hexdigest(), hashlib.sha1(b"blob 256000\0" + WEIGHTS).hexdigest()]
)
def test_a_damaged_file_is_discarded(publish, etag):
    publish(FIRST, WEIGHTS[::-1], etag=etag)
    with pytest.raises(ServiceError, match="arrived damaged"):
        download()
    publish(FIRST, WEIGHTS, etag=etag)
    assert download() == WEIGHTS


def test_an_embedder_that_failed_is_rested_and_then_used_again(owner, site, publish, monkeypatch):
    owner.configure(embedding_model="a/missing")
    library = owner.app.team.library
    similarity = Similarity({"baker": ["bake bread"], "poet": ["write verse"]}, library.embedder)
    assert "by words alone" in library.refresh()[0]
    site.received.clear()
    assert not library.refresh() and library.search("sourdough", 1)
    assert similarity.rank("bread")[0].name == "baker" and similarity.failure
    assert not site.received

    hub.model_folder("a/missing").mkdir()
    monkeypatch.setattr(embeddings, "REST_SECONDS", 0)
    monkeypatch.setattr(embeddings.Child, "run", lambda self, function, folder, texts: np.ones((len(texts), 4)) / 2)
    assert not library.refresh() and not owner.app.team.index.without_vectors()
    assert similarity.rank("bread")[0].name == "baker" and not similarity.failure


def test_the_vectors_of_one_set_of_examples_do_not_displace_those_of_another(publish, monkeypatch):
    embedded = []
    monkeypatch.setattr(embeddings.Child, "run", lambda self, function, *arguments: function(*arguments))
    monkeypatch.setattr(embeddings, "_vector", lambda folder, text: embedded.append(text) or np.ones(4))
    hub.model_folder("a/b").mkdir(parents=True)
    for text in ("requests", "sentences") * 2:
        embeddings.Embedder("a/b", len).embed([text], keep=True)
    assert embedded == ["requests", "sentences"]
