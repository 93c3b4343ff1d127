"""Gathers the excerpts that a piece may draw on."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from crew.editorial.off_the_record import without
from crew.editorial.shortening import CONTINUES
from crew.research.library import Hit, Library
from crew.research.own_sources import POSTS
from crew.research.posts import Posts
from crew.research.web import Web, most_relevant, page_excerpts, side_by_side
from crew.research.withheld import NOTES
from crew.team.staff import Job
from crew.text.language import content_roots, content_words, coverage, links, quote_from, word_count
from integrations.publishers.embeds import video_of
from memory.caches import PAGES_KEPT_SECONDS
from memory.messages import Reply
from memory.records import OUTSIDE, PASSED_ON, Excerpt, Piece
from memory.trace import Entry, Trace
from memory.work import Brief

SUBJECT = "The subject"
OWNER_EXCERPT_WORDS = 20
SNIPPET_ONLY = "a search engine's summary of a page that could not be read"
MAX_LINKS = 5
RESULTS_READ = 3
MOST_LOOK_UPS = 6
LOOK_UP_CHARACTERS = 1500
LONGEST_NOTE = 10_000
CANDIDATES = 15
LEAST_OF_A_POST = 400
MIN_QUERY_COVERAGE = 0.6
MIN_LIKENESS = 0.49
LIKENESS_SPREAD = 0.15


@dataclass
class Findings:
    excerpts: list[Excerpt] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    # What the owner has to answer before the research can go on.
    question: Reply | None = None


@dataclass(frozen=True)
class Researcher:
    library: Library
    posts: Posts
    web: Web
    trace: Trace

    def research(self, piece: Piece, brief: Brief, job: Job, room: int) -> Findings:
        """`room` is the number of characters that each kind of source may add."""
        own = [Excerpt("owner", text) for text in piece.own_draft.split("\n\n") if text.strip()]
        if own:
            # A written draft is edited as it stands.
            return Findings([replace(excerpt, number=n) for n, excerpt in enumerate(own, 1)])
        found = Findings(owner_excerpts(brief.points))
        topic = " ".join([brief.title, brief.subject, *brief.points])
        given = [link for link in links(f"{piece.said} {piece.forwarded}") if link not in " ".join(brief.asides)]
        # Nothing that a recipe took from the notes may leave for the web, as a query or as an address.
        given = [] if piece.passes_on_notes else given
        videos = [link for link in given if video_of(link)]
        self._read_links([link for link in given if link not in videos], topic, room, job, found)
        forwarded = without(brief.off_the_record, piece.forwarded, "")
        found.excerpts += [
            Excerpt("forward", text, "Someone else's words") for text in most_relevant(forwarded, topic, room)
        ]
        self._read_posts(brief.posts, topic, room, found)
        self._read_notes(brief.named_sources, topic, room, found)
        if brief.queries or brief.title:
            self._search_notes(brief, topic, room // 2 if len(brief.points) > 2 else room, job, found)
        if (brief.web_queries or brief.entities) and self.web.engine and not piece.passes_on_notes:
            self._search_web(brief, topic, room, job, found, RESULTS_READ)
        found.excerpts += [Excerpt("confirmed", link, SUBJECT) for link in videos]
        if videos:
            found.remarks.append("A video's link on a line of its own becomes a player in the post.")
        if brief.subject:
            found.excerpts.append(Excerpt("owner", brief.subject, SUBJECT))
        found.excerpts = _with_their_origin(found.excerpts, piece)
        found.excerpts = [replace(excerpt, number=n) for n, excerpt in enumerate(dict.fromkeys(found.excerpts), 1)]
        return found

    def in_full(self, found: Findings, named: Sequence[Excerpt], topic: str, room: int) -> Findings:
        """Each note whole, and what the research agent has `named` too. What it names comes first for room."""
        notes = {entry.full_place: entry for entry in self.library.entries(NOTES)}
        posts = {entry.address: entry.full_place for entry in self.posts.everything() if entry.address}
        known = [excerpt for excerpt in found.excerpts if excerpt.place not in notes]
        more = Findings(remarks=found.remarks)
        for place in dict.fromkeys(excerpt.place for excerpt in (*named, *found.excerpts)):
            seen = [excerpt for excerpt in (*found.excerpts, *named) if excerpt.place == place and excerpt.text]
            if entry := notes.get(place):
                parts = self.library.sections_of(entry)
                size = min(room, LONGEST_NOTE)
                texts = (
                    parts if sum(map(len, parts)) <= size else [e.text for e in seen] or _nearest(parts, topic, size)
                )
                room -= sum(map(len, texts))
                more.excerpts += [
                    Excerpt("note", t, entry.title, place, date=entry.date or entry.changed) for t in texts
                ]
            elif place.startswith(OUTSIDE):
                more.excerpts += seen
            elif any(excerpt.place == place for excerpt in known):
                continue
            elif place in posts:
                self._read_posts([posts[place]], topic, LONGEST_NOTE // 2, more)
            elif seen and seen[0].kind == "web":
                pages = side_by_side(self.web.read, [place], more.remarks)
                snippets = [replace(excerpt, caveat=SNIPPET_ONLY) for excerpt in seen]
                more.excerpts += page_excerpts(place, pages[place], topic, LONGEST_NOTE // 2) if pages else snippets
            else:
                more.excerpts += seen
        everything = dict.fromkeys(replace(excerpt, number=0) for excerpt in (*known, *more.excerpts))
        return Findings([replace(excerpt, number=n) for n, excerpt in enumerate(everything, 1)], more.remarks)

    def look_up(self, queries: Sequence[str], piece: Piece, excerpts: Sequence[Excerpt], job: Job) -> list[Excerpt]:
        """Sources for general knowledge. No query leaves with a word that only private text has."""
        if not (queries and self.web.engine) or piece.passes_on_notes:
            return []
        brief, found = piece.brief, Findings()
        private = [*brief.asides, *(e.text for e in excerpts if not (e.is_public or e.is_owners))]
        public = [*brief.instructions, *brief.requests, *(e.text for e in excerpts if e.is_public or e.is_owners)]
        secret = content_roots(" ".join(private)) - content_roots(" ".join(public))
        secret |= content_roots(" ".join(brief.unmentionable))
        safe = [query for query in dict.fromkeys(queries) if not content_roots(query) & secret][:MOST_LOOK_UPS]
        if safe:
            self._search_web(
                Brief(web_queries=safe), " ".join(safe), len(safe) * LOOK_UP_CHARACTERS, job, found, len(safe)
            )
        known = {excerpt.text for excerpt in excerpts}
        return [excerpt for excerpt in found.excerpts if excerpt.text not in known]

    def _may(self, job: Job, tool: str, queries: Sequence[str], found: Findings) -> bool:
        if tool in job.agent.tools:
            self.trace.add(Entry(job.piece, job.stage, job.agent.name, f"{tool}: {' | '.join(queries)}"))
        else:
            found.remarks.append(f"{job.agent.name} does not have the tool {tool}, so I went without it.")
        return tool in job.agent.tools

    def _read_links(self, given: list[str], topic: str, room: int, job: Job, found: Findings) -> None:
        urls = [link if "://" in link else f"https://{link}" for link in given[:MAX_LINKS]]
        if urls and self._may(job, "read_page", urls, found):
            for url, page in side_by_side(self.web.read, urls, found.remarks).items():
                found.excerpts += page_excerpts(url, page, topic, room // len(urls))
        if given[MAX_LINKS:]:
            found.remarks.append(f"I read only the first {MAX_LINKS} links.")

    def _read_posts(self, places: Sequence[str], topic: str, room: int, found: Findings) -> None:
        for post in (post for post in self.posts.everything() if post.full_place in places) if places else ():
            hit = Hit(post.source, post.place, post.title, post.date, "", "", address=post.address)
            texts = most_relevant(self.library.text_of(post), topic, max(LEAST_OF_A_POST, room // len(places)))
            found.excerpts += [replace(hit, text=text).excerpt() for text in texts]

    def _read_notes(self, places: Sequence[str], topic: str, room: int, found: Findings) -> None:
        for note in (note for note in self.library.entries(NOTES) if note.full_place in places) if places else ():
            texts = most_relevant(self.library.text_of(note), topic, room // len(places))
            found.excerpts += [Excerpt("note", text, note.title, note.full_place, date=note.date) for text in texts]

    def _search_web(self, brief: Brief, topic: str, room: int, job: Job, found: Findings, most: int) -> None:
        if not self._may(job, "search_web", [*brief.web_queries, *brief.entities], found):
            return
        failures: list[str] = []
        read = {excerpt.place for excerpt in found.excerpts}
        results = [
            result for result in self.web.search(brief.web_queries, failures, brief.entities) if result.url not in read
        ][:most]
        found.remarks += [f"{failure} I went on without {'that' if results else 'the web'}." for failure in failures]
        urls = [result.url for result in results]
        may_read = urls and self._may(job, "read_page", urls, found)
        pages = (
            side_by_side(lambda url: self.web.read(url, PAGES_KEPT_SECONDS), urls, found.remarks) if may_read else {}
        )
        for result in results:
            if result.url in pages:
                found.excerpts += page_excerpts(result.url, pages[result.url], topic, room // len(results))
            elif result.snippet:
                found.excerpts.append(Excerpt("web", result.snippet, result.title, result.url, caveat=SNIPPET_ONLY))

    def _search_notes(self, brief: Brief, topic: str, room: int, job: Job, found: Findings) -> None:
        queries = list(filter(None, [brief.subject, *brief.queries, brief.title]))
        # One word is too little to know a subject by, unless the owner's instructions point at it.
        pointed_at = [query for query in brief.queries if quote_from(" ".join(brief.instructions), query)]
        # A bare idea has no other words to know it by, and they may be in another language than the notes.
        is_bare = word_count(" ".join(brief.points)) < OWNER_EXCERPT_WORDS
        fewest = 1 if is_bare else 2
        names = [*pointed_at, *(q for q in (brief.subject, *brief.queries) if len(content_roots(q)) >= fewest)]
        if is_bare and "en" not in brief.languages:
            names += content_words(" ".join(brief.queries))
        if not self._may(job, "search_notes", queries, found):
            return
        found.remarks += self.library.refresh()

        def relevant(sources: Sequence[str]) -> list[Hit]:
            rankings = [self.library.search(query, CANDIDATES, sources=sources) for query in queries]
            hits = list(dict.fromkeys(hit for row in itertools.zip_longest(*rankings) for hit in row if hit))
            return self._relevant(hits, queries, [topic, brief.subject or brief.title], names)

        # A chat holds asides, so it is no source.
        earlier = [] if brief.posts else relevant(POSTS)
        found.remarks += map(_written_before, earlier[:1])
        chosen = _within(room, relevant(NOTES)) + _within(room, _each_post_first(earlier))
        if commented := dict.fromkeys(f"{hit.source}/{hit.place}" for hit in chosen if hit.has_comments):
            found.remarks.append(f"Comments or confidential parts in {', '.join(commented)} were left out.")
        # Passages of one note stay together.
        places = [hit.place for hit in chosen]
        found.excerpts += [hit.excerpt() for hit in sorted(chosen, key=lambda hit: places.index(hit.place))]

    def _relevant(self, hits: list[Hit], queries: list[str], topics: list[str], names: Sequence[str] = ()) -> list[Hit]:
        """Something is nearest to any query, so a hit must be near the piece itself."""
        texts = [f"{', '.join([hit.title, *hit.tags, hit.heading])}: {hit.text}" for hit in hits]
        if not (hits and self.library.embedder):
            pairs = zip(hits, texts, strict=True)
            return [hit for hit, text in pairs if any(coverage(query, text) >= MIN_QUERY_COVERAGE for query in queries)]
        vectors = self.library.embedder.embed([*topics, *texts])
        scores = (vectors[len(topics) :] @ vectors[: len(topics)].T).mean(axis=1)
        floor = max(MIN_LIKENESS, scores.max() - LIKENESS_SPREAD)
        # "Raising my rates" is far from "I raised my day rate from £280 to £350" in meaning, and not in words.
        names_it = [
            any(1 in (coverage(name, text), coverage(hit.title, name)) for name in names)
            for hit, text in zip(hits, texts, strict=True)
        ]
        return [hits[row] for row in (-scores).argsort() if scores[row] >= floor or names_it[row]]


def _nearest(parts: list[str], topic: str, room: int) -> list[str]:
    return most_relevant("\n\n".join(parts), topic, room)


def _within(room: int, hits: list[Hit]) -> list[Hit]:
    sizes = itertools.accumulate(len(hit.text) for hit in hits)
    return [hit for hit, size in zip(hits, sizes, strict=True) if size - len(hit.text) < room]


def _each_post_first(hits: list[Hit]) -> list[Hit]:
    """Every post's best passage comes before any second one. One that cannot be linked to is no source."""
    linkable = [hit for hit in hits if hit.address]
    places = [hit.place for hit in linkable]
    return sorted(linkable, key=lambda hit: linkable[places.index(hit.place)] is not hit)


def _written_before(hit: Hit) -> str:
    how = f"Say **link to #{hit.place}**" if hit.source == "published" else "Ask for a link"
    return f"Your post “{hit.title}” may be related. {how} to point readers to it."


def _with_their_origin(excerpts: list[Excerpt], piece: Piece) -> list[Excerpt]:
    """What a recipe or an assistant passed on is a source like any other, and never the owner's words."""
    if piece.passed_by:
        material = (excerpt for excerpt in excerpts if excerpt.title != SUBJECT)
        excerpts = [Excerpt("forward", e.text, piece.passed_by) if e.is_owners else e for e in material]
    if piece.passes_on_notes:
        excerpts = [replace(e, kind="note", place=PASSED_ON) if e.kind == "forward" else e for e in excerpts]
    return excerpts


def owner_excerpts(points: Sequence[str]) -> list[Excerpt]:
    """A few sentences each, so that "it" and "there" stay beside what they stand for."""
    groups: list[str] = []
    for point in points:
        if groups and word_count(groups[-1]) < OWNER_EXCERPT_WORDS * (3 if CONTINUES.match(point) else 1):
            groups[-1] += f" {point}"
        else:
            groups.append(point)
    return [Excerpt("owner", text) for text in groups]
