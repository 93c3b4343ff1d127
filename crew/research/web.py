"""The web as the team uses it: searches side by side, and pages that are stored and reused."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import TypeVar

from crew.research.passages import passages
from crew.text.language import coverage
from integrations.documents import Document
from integrations.errors import MastheadError
from integrations.web.pages import Pages
from integrations.web.search import Result, SearchEngine
from memory.caches import PAGES_KEPT_SECONDS, Caches
from memory.records import Excerpt

FRESH_SECONDS = 86_400
ANYONE_CAN_POST = re.compile(
    r"https?://([\w-]+\.)*(reddit|quora|x|twitter|facebook|tiktok|instagram|medium|substack|blogspot|ycombinator)\.com\b"
)
T = TypeVar("T")


@dataclass(frozen=True)
class Web:
    pages: Pages
    engine: SearchEngine | None
    caches: Caches

    def search(self, queries: Sequence[str], failures: list[str], entities: Sequence[str] = ()) -> list[Result]:
        """The best of each query first. What is found on an entity changes slowly, so it is kept."""

        def look_up(query: str) -> list[Result]:
            assert self.engine
            if query not in entities:
                return self.engine.search(query)
            engine = self.engine
            stored = self._stored(
                f"entity:{query.lower()}",
                PAGES_KEPT_SECONDS,
                lambda: Document(query, "", {"results": [asdict(result) for result in engine.search(query)]}),
            )
            return [Result(**result) for result in stored.meta["results"]]

        rankings = side_by_side(look_up, [*queries, *entities], failures).values()
        ranked = sorted(
            ((rank, result) for results in rankings for rank, result in enumerate(results)), key=lambda r: r[0]
        )
        return list({result.url: result for _, result in ranked}.values())

    def read(self, url: str, fresh_seconds: float = FRESH_SECONDS) -> Document:
        return self._stored(url, fresh_seconds, lambda: self.pages.read(url))

    def _stored(self, url: str, fresh_seconds: float, fetch: Callable[[], Document]) -> Document:
        if kept := self.caches.page(url, fresh_seconds):
            return Document(**kept)
        page = fetch()
        self.caches.keep_page(url, title=page.title, text=page.text, meta=page.meta)
        return page


def side_by_side(work: Callable[[str], T], inputs: Sequence[str], failures: list[str]) -> dict[str, T]:
    """One that fails is noted in `failures`, and the rest go on."""
    results = {}
    with ThreadPoolExecutor(8) as pool:
        for given, future in [(given, pool.submit(work, given)) for given in dict.fromkeys(inputs)]:
            try:
                results[given] = future.result()
            except MastheadError as error:
                if str(error) not in failures:
                    failures.append(str(error))
    return results


def most_relevant(text: str, topic: str, characters: int) -> list[str]:
    """The passages nearest the topic that fit, in their own order, the opening always among them."""
    texts = [passage.text for passage in passages(text)]
    chosen = set()
    for number in sorted(range(len(texts)), key=lambda n: (n > 0, -coverage(topic, texts[n]))):
        if characters > 0:
            chosen.add(number)
            characters -= len(texts[number])
    return [texts[number] for number in sorted(chosen)]


def page_excerpts(url: str, page: Document, topic: str, characters: int) -> list[Excerpt]:
    caveat = "a post on a site where anyone can publish" if ANYONE_CAN_POST.match(url) else ""
    texts = most_relevant(page.text, f"{topic} {page.title}", characters)
    return [Excerpt("web", text, page.title, url, caveat=caveat) for text in texts]
