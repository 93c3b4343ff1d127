"""A piece's material: what code finds by the brief, and with a large model what the research agent adds to that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from crew.checking.sentences import plain, sentences, sentences_by_line
from crew.editorial.amendments import amended
from crew.editorial.research import SUBJECT, Findings, Researcher, owner_excerpts
from crew.editorial.screening import Screening
from crew.editorial.voice import samples_for
from crew.editorial.writers.commission import Commission
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, links, word_count
from integrations.publishers.lengths import LIMITS
from memory import Memory
from memory.records import Excerpt, Piece, Version

# Room for the link that code may add.
LINK_CHARACTERS = 30


@dataclass(frozen=True)
class Gatherer:
    memory: Memory
    staff: Staff
    researcher: Researcher
    screening: Screening
    # The research agent's turn. It returns the sources that it names.
    follow_up: Callable[[Piece, Sequence[Excerpt], str, Job, str], Findings]
    now: Callable[[], datetime]

    def material(self, piece: Piece, job: Job, room: int) -> tuple[Findings, list[str]]:
        """Also returns the places of the sources that the owner pointed to."""
        found, named = self._material(piece, job, room)
        return amended(found, self.memory.store), named

    def _material(self, piece: Piece, job: Job, room: int) -> tuple[Findings, list[str]]:
        if piece.brief.basis:
            found = self._of_the_basis(piece, self.memory.pieces[piece.brief.basis])
            if piece.channel:
                return found, []
        else:
            found = self.researcher.research(piece, piece.brief, job, room)
        given = [e.place for e in found.excerpts if any(link in e.place for link in links(piece.said))]
        if piece.own_draft or not self.staff.profile(job).calls_tools:
            return found, given
        more = self.follow_up(piece, found.excerpts, "", job, self._today())
        if more.question:
            return more, []
        named, found.remarks = more.excerpts, [*found.remarks, *more.remarks]
        return self.researcher.in_full(found, named, _topic(piece), room), [*given, *(e.place for e in named)]

    def add_sources(self, piece: Piece, request: str, job: Job) -> None:
        """For feedback that sends a piece back to research."""
        pieces, profile = self.memory.pieces, self.staff.profile(job)
        if not profile.calls_tools:
            return
        known = pieces.excerpts(piece)
        more = self.follow_up(piece, known, request, job, self._today())
        found = self.researcher.in_full(
            Findings(remarks=more.remarks), more.excerpts, request, profile.source_characters
        )
        found = amended(found, self.memory.store)
        pieces.add_new_excerpts(piece, found.excerpts)
        pieces.annotate(piece, remarks=[*piece.remarks, *found.remarks])

    def commission(self, piece: Piece, excerpts: Sequence[Excerpt], job: Job) -> Commission:
        brief, samples = piece.brief, []
        if self.staff.profile(job).writes_whole_articles:
            length = brief.words or word_count(" ".join(brief.points))
            samples = samples_for(_topic(piece), length, piece.language, self.researcher.posts, self.memory)
        # The team may have repeated something that the owner then took off the record.
        private = content_roots(" ".join(brief.asides)) - content_roots(" ".join(brief.points))
        brief = replace(brief, conversation=[turn for turn in brief.conversation if not private & content_roots(turn)])
        characters = LIMITS[piece.channel].most - LINK_CHARACTERS if piece.channel in LIMITS else 0
        return Commission(brief, excerpts, self._today(), samples, self._basis(piece), piece.channel, characters)

    def _of_the_basis(self, piece: Piece, basis: Piece) -> Findings:
        """It rests on that piece's own sources, so that a note which is withheld later leaves both."""
        self.screening.screen(basis)
        version, held = self._basis(piece), self.memory.releases.on_the_blog(basis.id)
        is_out = version and held and held.is_public and held.address.startswith("http")
        post = (
            [Excerpt("post", version.description, version.title, held.address)] if version and held and is_out else []
        )
        sources = [excerpt for excerpt in self.memory.pieces.excerpts(basis) if excerpt.title != SUBJECT]
        sources = self._without_what_was_cut(sources, basis, version) if version else sources
        excerpts = [*post, *owner_excerpts(piece.brief.points), *sources]
        return Findings([replace(excerpt, number=number) for number, excerpt in enumerate(excerpts, 1)])

    def _without_what_was_cut(self, sources: list[Excerpt], basis: Piece, version: Version) -> list[Excerpt]:
        """What the owner has had taken out or corrected must not come back from what they first said."""
        first = self.memory.pieces.version(basis, 1)
        cut, kept = content_roots(plain(first.body)) - content_roots(plain(version.body)), []
        own = {excerpt.number for excerpt in sources if excerpt.is_owners}
        for excerpt in sources:
            if excerpt.is_owners and cut & content_roots(excerpt.text):
                said = [text for text in sentences_by_line(excerpt.text) if not cut & content_roots(text)]
                as_it_is = [
                    s.text for s in sentences(version.body) if excerpt.number in s.cites and set(s.cites) <= own
                ]
                excerpt = replace(excerpt, text=" ".join(dict.fromkeys([*said, *as_it_is])))
            kept += [excerpt] if excerpt.text else []
        return kept

    def _basis(self, piece: Piece) -> Version | None:
        if not piece.brief.basis:
            return None
        basis = self.memory.pieces[piece.brief.basis]
        return self.screening.cleaned(basis, self.memory.pieces.version(basis))

    def _today(self) -> str:
        return f"{self.now():%A %d %B %Y}"


def _topic(piece: Piece) -> str:
    return " ".join([piece.brief.title, piece.brief.subject, *piece.brief.queries])
