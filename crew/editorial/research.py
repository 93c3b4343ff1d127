"""Gathers the excerpts that a piece may draw on."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from crew.editorial.brief import Brief
from crew.language import coverage, links, word_count
from crew.library import Library, passages
from crew.routing.similarity import Embeds
from crew.staff import Job
from integrations.errors import MastheadError, ServiceError
from integrations.publishers.embeds import video_of
from integrations.web.pages import Pages
from memory.index import Hit
from memory.records import Excerpt, Piece
from memory.trace import Entry, Trace

SUBJECT = "The subject"
OWNER_EXCERPT_WORDS = 20
CONTINUES = re.compile(r"(?i)(it|they|he|she|that|this|those|these|there|so|and|but|because|which|the next|most of)\b")
MAX_LINKS = 5
CANDIDATES = 12
MIN_QUERY_COVERAGE = 0.6
MIN_LIKENESS = 0.49
LIKENESS_SPREAD = 0.12


@dataclass
class Findings:
    excerpts: list[Excerpt] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Researcher:
    library: Library
    pages: Pages
    embedder: Embeds | None
    trace: Trace

    def research(self, piece: Piece, brief: Brief, job: Job, *, small: bool) -> Findings:
        found = Findings(owner_excerpts(brief.points))
        topic = " ".join([brief.title, brief.subject, *brief.points])
        room = 6 if small else 30
        wanted = [link for link in links(f"{piece.said} {piece.forwarded}") if link not in " ".join(brief.asides)]
        if videos := [link for link in wanted if video_of(link)]:
            found.remarks.append("A video's link on a line of its own becomes a player in the post.")
            wanted = [link for link in wanted if link not in videos]
        for link in wanted[:MAX_LINKS]:
            self._read(link, topic, max(2, room // len(wanted)), job, found)
        if wanted[MAX_LINKS:]:
            found.remarks.append(f"I read only the first {MAX_LINKS} links.")
        forwarded = _most_relevant(passages(piece.forwarded), topic, room)
        found.excerpts += [Excerpt("forward", text, "A forwarded message") for text in forwarded]
        if brief.queries or brief.title:
            self._search_notes(brief, topic, room // 2 if len(brief.points) > 2 else room, job, found)
        found.excerpts += [Excerpt("confirmed", link, SUBJECT) for link in videos]
        if brief.subject:
            found.excerpts.append(Excerpt("owner", brief.subject, SUBJECT))
        found.excerpts = [replace(excerpt, number=n) for n, excerpt in enumerate(found.excerpts, 1)]
        return found

    def _may(self, job: Job, tool: str, query: str, found: Findings) -> bool:
        if tool in job.agent.tools:
            self.trace.add(Entry(job.piece, job.stage, job.agent.name, f"{tool}: {query}"))
        else:
            found.remarks.append(f"{job.agent.name} does not have the tool {tool}, so I went without it.")
        return tool in job.agent.tools

    def _read(self, link: str, topic: str, room: int, job: Job, found: Findings) -> None:
        url = link if "://" in link else f"https://{link}"
        if not self._may(job, "read_page", url, found):
            return
        try:
            page = self.pages.read(url)
        except MastheadError as error:
            found.remarks.append(str(error))
        else:
            chosen = _most_relevant(passages(page.text), f"{topic} {page.title}", room)
            found.excerpts += [Excerpt("web", text, page.title, url) for text in chosen]

    def _search_notes(self, brief: Brief, topic: str, room: int, job: Job, found: Findings) -> None:
        queries = list(filter(None, [brief.subject, *brief.queries, brief.title]))
        if not self._may(job, "search_notes", " | ".join(queries), found):
            return
        found.remarks += self.library.refresh("notes")
        rankings = [self.library.search(query, CANDIDATES, for_a_draft=True) for query in queries]
        hits = list(dict.fromkeys(hit for row in itertools.zip_longest(*rankings) for hit in row if hit))
        try:
            relevant = self._by_meaning(hits, [topic, brief.subject or brief.title]) if self.embedder and hits else None
        except ServiceError as error:
            relevant = None
            found.remarks.append(f"I matched your notes by their words alone. {error}")
        if relevant is None:
            # Some note shares a word with any query, so a hit must share most of one.
            relevant = [
                hit
                for hit in hits
                if any(coverage(q, f"{hit.title} {hit.text}") >= MIN_QUERY_COVERAGE for q in queries)
            ]
        # Passages of one note stay together.
        places = [hit.place for hit in relevant]
        chosen = sorted(relevant[:room], key=lambda hit: places.index(hit.place))
        found.excerpts += [Excerpt("note", hit.text, hit.title, f"{hit.source}/{hit.place}") for hit in chosen]

    def _by_meaning(self, hits: list[Hit], topics: list[str]) -> list[Hit]:
        assert self.embedder
        vectors = self.embedder.embed([*topics, *(f"{hit.title}: {hit.text}" for hit in hits)])
        scores = (vectors[len(topics) :] @ vectors[: len(topics)].T).mean(axis=1)
        floor = max(MIN_LIKENESS, scores.max() - LIKENESS_SPREAD)
        return [hits[row] for row in (-scores).argsort() if scores[row] >= floor]


def owner_excerpts(points: Sequence[str]) -> list[Excerpt]:
    """A few sentences each, so that "it" and "there" stay beside what they stand for."""
    groups: list[str] = []
    for point in points:
        if groups and word_count(groups[-1]) < OWNER_EXCERPT_WORDS * (3 if CONTINUES.match(point) else 1):
            groups[-1] += f" {point}"
        else:
            groups.append(point)
    return [Excerpt("owner", text) for text in groups]


def _most_relevant(texts: list[str], topic: str, room: int) -> list[str]:
    """In their own order, the opening always among them."""
    best = sorted(texts[1:], key=lambda text: -coverage(topic, text))[: room - 1]
    return [text for number, text in enumerate(texts) if number == 0 or text in best]
