"""Ghost, Mastodon, Bluesky, Resend and some CMS, each with the behaviour that matters to a repeat."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

import jwt

from tests.fakes.loopback import Loopback, Response

GHOST_KEY = "abc:" + "ab" * 32


class Service(Loopback):
    """`posts` is what readers have got. `before` and `after` are called around each request that publishes."""

    def __init__(self):
        super().__init__()
        self.posts, self.items = [], {}
        self.before = self.after = lambda: None


class FakeMastodon(Service):
    most = 500

    def respond(self, request):
        assert request.headers["Authorization"] == "Bearer token"
        if request.path == "/api/v2/instance":
            return Response({"configuration": {"statuses": {"max_characters": self.most}}})
        if request.method == "GET":
            return Response({"id": "1"} if "verify" in request.path else list(self.items.values()))
        key, text = request.headers["Idempotency-Key"], request.json["status"]
        if key in self.items:
            # As some versions answer a replay.
            return Response({"error": "oops"}, 500)
        assert len(re.sub(r"https?://\S+", "x" * 23, text)) <= self.most
        if refusal := self.before():
            return refusal
        self.items[key] = {"id": key, "url": f"{self.url}/{key}", "content": text, "created_at": "2999-01-01T00:00:00Z"}
        self.posts.append(text)
        return self.after() or Response(self.items[key])


class FakeBluesky(Service):
    def respond(self, request):
        if request.path.endswith("createSession"):
            return Response({"accessJwt": "jwt", "did": "did:plc:a"})
        if request.path.endswith("uploadBlob"):
            return Response({"blob": {"size": len(request.body)}})
        body = request.json
        record, rkey = body["record"], body["rkey"]
        span = record["facets"][0]["index"]
        assert re.fullmatch("[2-7a-z]{13}", rkey) and body["swapRecord"] is None and len(record["text"]) <= 300
        assert record["text"].encode()[span["byteStart"] : span["byteEnd"]].startswith(b"http")
        if rkey in self.items:
            return Response(
                {} if self.items[rkey] == record else {"error": "InvalidSwap"},
                200 if self.items[rkey] == record else 400,
            )
        if refusal := self.before():
            return refusal
        self.items[rkey] = record
        self.posts.append(record["text"])
        return self.after() or Response({"uri": rkey})


class FakeResend(Service):
    def respond(self, request):
        assert request.headers["User-Agent"]
        _, _, *rest = request.path.split("/")
        if not rest:
            assert {"segment_id", "from", "subject"} <= set(request.json) and "RESEND_UNSUBSCRIBE_URL" in request.json[
                "html"
            ]
            self.items[str(len(self.items))] = request.json | {"status": "draft"}
            return Response({"id": str(len(self.items) - 1)})
        broadcast = self.items[rest[0]]
        if request.method == "GET":
            return Response(broadcast)
        if refusal := self.before():
            return refusal
        broadcast["status"] = "queued"
        self.posts.append(broadcast["text"])
        return self.after() or Response({"id": rest[0]})


class FakeGhost(Service):
    def respond(self, request):
        jwt.decode(request.headers["Authorization"][6:], bytes.fromhex(GHOST_KEY[4:]), ["HS256"], audience="/admin/")
        address = urlsplit(request.path)
        query, key = dict(parse_qsl(address.query)), address.path.split("/")[5]
        if request.method == "GET":
            marker = query.get("filter", "").rpartition("-")[2]
            return Response(
                {"posts": [self.items[key]] if key else [p for p in self.items.values() if marker in str(p["tags"])]}
            )
        assert query["source"] == "html"
        key = key or str(len(self.items))
        old, post = self.items.get(key, {}), request.json["posts"][0]
        assert post.get("updated_at") == old.get("updated_at")
        goes_out = post["status"] == "published" and old.get("status") != "published"
        if refusal := goes_out and self.before():
            return refusal
        self.items[key] = post | {"id": key, "url": f"{self.url}/{key}/", "updated_at": str(len(self.received))}
        self.posts += [post["html"]] * goes_out
        return (goes_out and self.after()) or Response({"posts": [self.items[key]]})


class FakeCms(Service):
    def respond(self, request):
        assert request.headers["X-Key"] == "cms-secret"
        if request.method == "GET":
            return Response({"asked": request.path})
        if refusal := self.before():
            return refusal
        self.posts.append(json.dumps(request.json))
        return self.after() or Response({})
