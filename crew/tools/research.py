"""Tools that read the owner's notes and the web."""

from dataclasses import dataclass

from crew.language import links
from crew.library import Library, passages
from crew.tools import Arguments, Tool, Use
from integrations.errors import InputError
from integrations.web.pages import Pages
from memory.records import Excerpt

MAX_HITS = 5
MAX_PAGE_PASSAGES = 12


class Query(Arguments):
    query: str


class Address(Arguments):
    url: str


@dataclass(frozen=True)
class ResearchTools:
    library: Library
    pages: Pages

    def tools(self) -> list[Tool]:
        return [
            Tool("search_notes", "Search the owner's notes.", Query, self.search_notes),
            Tool("read_page", "Read a web page whose link the owner sent.", Address, self.read_page),
        ]

    def search_notes(self, use: Use, arguments: Query) -> str:
        unreadable = self.library.refresh("notes")
        hits = self.library.search(arguments.query, MAX_HITS)
        use.read += [Excerpt("note", hit.text, hit.title, f"{hit.source}/{hit.place}") for hit in hits]
        return "\n".join([*(f"{hit.title}: {hit.text}" for hit in hits), *unreadable])

    def read_page(self, use: Use, arguments: Address) -> str:
        # An address of the model's own making could carry private text out in its query.
        if arguments.url not in links(f"{use.message.said} {use.message.forwarded}"):
            raise InputError("I read only links that you sent; send the link with your question.")
        page = self.pages.read(arguments.url)
        texts = passages(page.text)
        use.read += [Excerpt("web", text, page.title, arguments.url) for text in texts[:MAX_PAGE_PASSAGES]]
        return "\n".join(
            [page.title, *texts[:MAX_PAGE_PASSAGES], "(The page goes on.)" * bool(texts[MAX_PAGE_PASSAGES:])]
        )
