"""Reading the owner's material and the web."""

from datetime import date
from typing import Literal

from crew.actions.action import Action, Call, Effect, Result
from crew.actions.desk import Desk
from crew.actions.situation import Situation
from crew.research.web import page_excerpts
from crew.text.language import content_roots, links, root, words
from integrations.errors import InputError, ServiceError
from memory.records import Excerpt

MAX_HITS = 8
PAGE_CHARACTERS = 4000


class Lookup(Action):
    """A tool that finds material. It is granted by its name alone."""

    effect, in_recipes, slow, reads = Effect.LOOKS, True, True, True


class SearchNotes(Lookup):
    """Search the owner's notes, files, chats and posts."""

    name = tool = "search_notes"
    menu = "asks about their own notes"
    asks = {"query": "a few words to search for"}

    query: str
    source: Literal["notes", "notion", "nextcloud", "conversation", "published"] | None = None
    since: date | None = None

    def run(self, desk: Desk, call: Call) -> Result:
        call.seen.warnings += desk.library.refresh()
        sources, since = [self.source] if self.source else [], str(self.since or "")
        hits = desk.library.search(self.query, MAX_HITS, sources=sources, since=since)
        return call.seen.add([hit.excerpt() for hit in hits])


class Recall(Lookup):
    """Search what the owner said in earlier chats."""

    name = tool = "recall"
    menu = ""

    query: str

    def run(self, desk: Desk, call: Call) -> Result:
        call.seen.warnings += desk.library.refresh(["conversation"])
        hits = desk.library.search(self.query, MAX_HITS, sources=["conversation"])
        return call.seen.add([hit.excerpt() for hit in hits])


class SearchWeb(Lookup):
    """Search the web. Not for a question about the owner's own material."""

    name = tool = "search_web"
    menu = "asks a general knowledge question"
    asks = {"query": "a few words to search for"}

    query: str

    def run(self, desk: Desk, call: Call) -> Result:
        if not desk.web.engine:
            raise InputError("search_web needs web_search turned on.")
        seen = call.seen
        # A query leaves the machine, so a word that only private text has supplied is taken out of it.
        public = " ".join([seen.owners_words, *(f"{e.title} {e.text}" for e in seen.read if e.kind == "web")])
        private = " ".join([*seen.private, *(f"{e.title} {e.text}" for e in seen.read if e.kind != "web")])
        secret = content_roots(private) - content_roots(public)
        query = " ".join(part for part in self.query.split() if not secret & set(map(root, words(part))))
        if not content_roots(query):
            raise InputError(
                "That search would have sent words from your private notes to the web, so I did not make it."
            )
        failures: list[str] = []
        results = desk.web.search([query], failures)
        if failures:
            raise ServiceError(failures[0])
        return seen.add([Excerpt("web", result.snippet, result.title, result.url) for result in results])


class ReadPage(Lookup):
    """Read a link that the owner sent or a search found."""

    name = tool = "read_page"
    menu = "asks what a link says"
    asks = {"url": "the link, copied"}

    url: str

    @classmethod
    def is_possible(cls, situation: Situation) -> bool:
        return bool(links(situation.message.text))

    def run(self, desk: Desk, call: Call) -> Result:
        # An address of the model's own making could carry private text out in its query.
        pages = " ".join(f"{excerpt.place} {excerpt.text}" for excerpt in call.seen.read if excerpt.kind == "web")
        if self.url not in links(f"{call.seen.owners_words} {call.message.forwarded} {pages}"):
            raise InputError(
                "I read only links that you sent or that a search found; send the link with your question."
            )
        url = self.url if "://" in self.url else f"https://{self.url}"
        return call.seen.add(page_excerpts(url, desk.web.read(url), call.message.text, PAGE_CHARACTERS))


ACTIONS: list[type[Action]] = [SearchNotes, Recall, SearchWeb, ReadPage]
