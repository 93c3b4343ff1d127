"""Tools that read the owner's material and the web."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from crew.language import content_roots, links, root, words
from crew.research.library import Library
from crew.research.web import Web, page_excerpts
from crew.tools import Arguments, Tool, Use
from integrations.errors import InputError, ServiceError
from memory.records import Excerpt

MAX_HITS = 8
PAGE_CHARACTERS = 4000


class Query(Arguments):
    query: str


class FilteredQuery(Query):
    source: Literal["notes", "notion", "nextcloud", "conversation", "published"] | None = None
    since: date | None = None


class Address(Arguments):
    url: str


@dataclass(frozen=True)
class ResearchTools:
    library: Library
    web: Web

    def tools(self) -> list[Tool]:
        off = "" if self.web.engine else "web_search turned on"
        return [
            Tool("search_notes", "Search the owner's notes, files, chats and posts.", FilteredQuery, self.search_notes),
            Tool("search_web", "Search the web.", Query, self.search_web, lacks=off),
            Tool("read_page", "Read a link that the owner sent or a search found.", Address, self.read_page),
        ]

    def search_notes(self, use: Use, arguments: FilteredQuery) -> str:
        use.warnings += self.library.refresh()
        sources, since = [arguments.source] if arguments.source else [], str(arguments.since or "")
        hits = self.library.search(arguments.query, MAX_HITS, sources=sources, since=since)
        return use.has_read([hit.excerpt() for hit in hits])

    def search_web(self, use: Use, arguments: Query) -> str:
        # A query leaves the machine, so a word that only private text has supplied is taken out of it.
        public = " ".join([use.owners_words, *(f"{e.title} {e.text}" for e in use.read if e.kind == "web")])
        private = content_roots(" ".join([*use.private, *(f"{e.title} {e.text}" for e in use.read if e.kind != "web")]))
        secret = private - content_roots(public)
        query = " ".join(part for part in arguments.query.split() if not secret & set(map(root, words(part))))
        if not content_roots(query):
            raise InputError(
                "That search would have sent words from your private notes to the web, so I did not make it."
            )
        failures: list[str] = []
        results = self.web.search([query], failures)
        if failures:
            raise ServiceError(failures[0])
        return use.has_read([Excerpt("web", result.snippet, result.title, result.url) for result in results])

    def read_page(self, use: Use, arguments: Address) -> str:
        # An address of the model's own making could carry private text out in its query.
        pages = " ".join(f"{excerpt.place} {excerpt.text}" for excerpt in use.read if excerpt.kind == "web")
        if arguments.url not in links(f"{use.owners_words} {use.message.forwarded} {pages}"):
            raise InputError(
                "I read only links that you sent or that a search found; send the link with your question."
            )
        page = self.web.read(url := arguments.url if "://" in arguments.url else f"https://{arguments.url}")
        return use.has_read(page_excerpts(url, page, use.message.text, PAGE_CHARACTERS))
