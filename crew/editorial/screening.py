"""Keeps a stored piece free of what must not go out: notes that were withheld later, comments and secrets.

It runs before a piece goes to a model, an assistant or a destination. What it takes out, it tells the owner.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from crew.checking.sentences import cited, rewrite, sentences
from crew.editorial.draft import Draft
from crew.editorial.tidying import without_empty_sections
from crew.editorial.versions import Versions
from crew.research.library import Library
from crew.research.withheld import UNNAMED
from crew.team.notices import Notices
from crew.text.language import content_roots, shorten, words
from integrations.comments import without_comments
from integrations.errors import ServiceError
from memory import Memory
from memory.messages import ASSISTANT, UNKNOWN_NOTES, Reply
from memory.pieces import Overtaken
from memory.records import EDIT, OPEN, PASSED_ON, UNTITLED, Excerpt, Piece, State, Version, Work
from memory.work import Brief

LIVE = (*OPEN, State.RELEASING)
WITHHELD_NOW = (
    "drew on something in your notes that is withheld now, so I have taken out each sentence that cites it, "
    "or has a word that only it gave"
)
NOTHING_TAKEN_OUT = (
    "was written with something in your notes that is withheld now. No sentence cites that or has a word that only it "
    "gave, so the text is as it was"
)
LAST_SEEN = "withheld notes last seen"
EXPLAINED = "withheld notes explained"


@dataclass(frozen=True)
class Screening:
    memory: Memory
    library: Library
    versions: Versions
    notices: Notices
    redact: Callable[[str], str]

    def sweep(self, states: Sequence[State] = LIVE) -> None:
        """Screens each piece that rests on a withheld note. Cheap when none does."""
        in_use = self.memory.pieces.notes_in_use(states)
        withheld = self.library.withheld_now({place for _, place in in_use})
        for piece_id in dict.fromkeys(piece_id for piece_id, place in in_use if place in withheld):
            with contextlib.suppress(Overtaken):
                self.screen(self.memory.pieces[piece_id])

    def warn_of_posts(self) -> None:
        """A post that is out stays as it is, so the owner is told, once, when a note behind it is withheld."""
        pieces, store = self.memory.pieces, self.memory.store
        withheld, seen = self.library.withheld.standing().withheld, set(store.kept(LAST_SEEN, []))
        if withheld == seen:
            return
        in_use = pieces.notes_in_use([State.PUBLISHED])
        with store.transaction():
            store.keep(LAST_SEEN, sorted(withheld))
            for piece_id, place in in_use:
                if place in withheld and place not in seen and self._cites(piece := pieces[piece_id], place):
                    told = (
                        f"{piece.label} is published, and draws on `{place}`, which is withheld now. "
                        "It stays as it is until you change or unpublish it."
                    )
                    self.notices.post(Reply(told, "notice", piece.writer, notes=[UNKNOWN_NOTES]))

    def explain_marks(self, said: str) -> list[Reply]:
        """No model knows of a withheld note, so only code can say why one that the owner names is not used. Once."""
        store, wording = self.memory.store, f" {' '.join(words(said.lower()))} "
        marked, explained = self.library.withheld.standing().marked, store.kept(EXPLAINED, [])
        titles = {place: " ".join(words(title.lower())) for place, title in marked.items() if place not in explained}
        named = [place for place, title in titles.items() if f" {title} " in wording]
        if not named:
            return []
        store.keep(EXPLAINED, [*explained, *named])
        told = (
            f"The team cannot use `{'`, `'.join(named)}`, because a mark in it, such as `#private`, withholds the "
            "whole note. To keep back only a part, begin that with “Confidential:” instead."
        )
        return [Reply(told, "notice", notes=[UNKNOWN_NOTES])]

    def _cites(self, piece: Piece, place: str) -> bool:
        used = cited(self.memory.pieces.version(piece).body)
        return any(e.place == place and e.number in used for e in self.memory.pieces.note_excerpts(piece))

    def screen_for_release(self, piece: Piece, is_public: bool) -> bool:
        """Notion and Nextcloud are read in full first, since their own word on what has changed can lag."""
        remote = {place.partition("/")[0] for place in self.memory.pieces.notes_of(piece)} & {"notion", "nextcloud"}
        for failure in self.library.sync(remote) if is_public else ():
            raise ServiceError(f"I could not make sure that its notes are not marked private. {failure}")
        return self.screen(piece)

    def screened(self, piece_id: int) -> Piece:
        """As it stands now, for a reader. It may be moved meanwhile, since reading does not hold it."""
        while True:
            with contextlib.suppress(Overtaken):
                self.screen(self.memory.pieces[piece_id])
                return self.memory.pieces[piece_id]

    def screen(self, piece: Piece) -> bool:
        """True if the piece had to be changed."""
        pieces = self.memory.pieces
        notes = pieces.notes_of(piece)
        if any(map(self.library.has_links, notes)):
            self.library.sync(["notes"])
        withheld = self.library.withheld_now(notes)
        if withheld.intersection(piece.notes):
            withheld.add(PASSED_ON)
        withheld_notes = set(withheld)
        # Before the transaction, since it may read a note.
        parts = {excerpt.number: self.library.withheld_parts_of(excerpt) for excerpt in pieces.note_excerpts(piece)}
        with self.memory.store.transaction():
            pieces.check_unmoved(piece)
            for excerpt in pieces.note_excerpts(piece):
                if excerpt.place in withheld_notes:
                    pieces.withhold(piece, excerpt, withheld=True)
                elif parts.get(excerpt.number):
                    self._withhold_parts(piece, excerpt, parts[excerpt.number])
                    withheld.add(excerpt.place)
                elif excerpt.place in self.library.withheld.standing().open:
                    # A note that has merely vanished may have been deleted because it is private.
                    pieces.withhold(piece, excerpt, withheld=False)
            if PASSED_ON in withheld and not piece.recipe:
                # What the owner attached was such a note, and its words cannot be told from their others.
                for excerpt in (excerpt for excerpt in pieces.excerpts(piece) if excerpt.is_owners):
                    pieces.withhold(piece, excerpt, withheld=True)
                pieces.annotate(piece, said="", own_draft="")
                piece = replace(piece, said="", own_draft="")
            remarks = [remark for remark in piece.remarks if not any(place in remark for place in withheld)]
            if remarks != piece.remarks:
                pieces.annotate(piece, remarks=remarks)
        # Outside the transaction, since it may read the notes folder.
        if piece.version:
            cleaned = self.cleaned(piece, pieces.version(piece))
            with self.memory.store.transaction():
                return self._screen_version(piece, cleaned)
        inputs = {name: self._visible(getattr(piece, name)) for name in ("said", "forwarded", "own_draft")}
        with self.memory.store.transaction():
            return self._screen_material(piece, inputs, withheld)

    def cleaned(self, piece: Piece, version: Version) -> Version:
        """Without any sentence that cites a withheld note, or has a word that only such a note gave."""
        hidden = self.memory.pieces.withheld_excerpts(piece, version.number)
        numbers = {excerpt.number for excerpt in hidden}
        excerpts = self.memory.pieces.excerpts(piece) if hidden else []
        places = {excerpt.place for excerpt in hidden if excerpt.place}
        of_those_notes = numbers | {excerpt.number for excerpt in excerpts if excerpt.place in places}
        others = [excerpt for excerpt in excerpts if not _may_repeat(excerpt, min(of_those_notes))]
        known = " ".join(f"{excerpt.title} {excerpt.text}" for excerpt in others)
        telltale = content_roots(" ".join(excerpt.text for excerpt in hidden)) - content_roots(known)

        def tells(text: str) -> bool:
            return bool(telltale and telltale & content_roots(text))

        body = self._visible(version.body)
        if struck := [s for s in sentences(body) if numbers.intersection(s.cites) or tells(s.text)] if hidden else []:
            body = without_empty_sections(rewrite(body, dict.fromkeys(struck, "")))
        # A block of code has no sentences.
        body = "\n".join(line for line in body.split("\n") if not tells(line))
        opening = Draft("", body).opening
        was_the_opening = version.description == Draft("", version.body).opening and body != version.body
        title, description = self._visible(version.title), self._visible(version.description)
        return replace(
            version,
            title=(shorten(opening, 50) or UNTITLED) if tells(title) else title,
            body=body,
            front_matter="" if tells(version.front_matter) else version.front_matter,
            description=opening if tells(description) or was_the_opening else description,
            other_titles=[other for other in version.other_titles if not tells(other)],
            findings=[
                f
                for f in version.findings
                if not tells(f"{f.sentence} {f.excerpt}") and f.sentence not in {s.text for s in struck}
            ],
            note="" if hidden else version.note,
            repairs=[] if hidden else version.repairs,
            reviews=[r for r in version.reviews if not (hidden or self.library.withheld_now(r.notes))],
            report=[
                line for number, line in enumerate(version.report) if not ((number or version.kinds) and tells(line))
            ],
        )

    def _withhold_parts(self, piece: Piece, excerpt: Excerpt, parts: list[str]) -> None:
        """The rest stays a source, and each part becomes an excerpt of its own."""
        pieces = self.memory.pieces
        if excerpt.text in parts:
            pieces.withhold(piece, excerpt, withheld=True)
            return
        for part in parts:
            apart = replace(excerpt, text=part, original="", number=pieces.next_excerpt_number(piece))
            excerpt = replace(excerpt, text=excerpt.text.replace(part, UNNAMED))
            pieces.save_excerpts(piece, [excerpt, apart])
            pieces.withhold(piece, apart, withheld=True)

    def _screen_version(self, piece: Piece, cleaned: Version) -> bool:
        pieces, version = self.memory.pieces, self.memory.pieces.version(piece)
        if cleaned == version or self._may_be_out(piece):
            return False
        cleaned = replace(cleaned, report=["As for the version before, less what was taken out."])
        withheld = pieces.withheld_excerpts(piece, version.number)
        if not cleaned.body.strip() or piece.state not in LIVE:
            number = pieces.add_version(piece, cleaned).number
            state = State.CANCELLED if piece.state in LIVE else piece.state
            self.versions.channels.offer(pieces.move(piece, state, version=number, title=cleaned.title), {})
            if piece.state in LIVE:
                self._tell(piece, f"All of draft #{piece.id} rests on what is withheld now, so I have set it aside.")
            return True
        cause = WITHHELD_NOW if withheld else "held a comment, a secret or a withheld name, so I have taken that out"
        if withheld and (cleaned.title, cleaned.body) == (version.title, version.body):
            cause = NOTHING_TAKEN_OUT
        stopped = " It will not go out until you approve it again." if piece.state == State.RELEASING else ""
        if (held := self.memory.releases.on_the_blog(piece.id)) and held.is_public:
            stopped += " **The post on the blog may still have it**, until you approve this or unpublish that."
        piece = self._tell(piece, f"Draft #{piece.id} {cause}.{stopped}")
        self.versions.offer(piece, cleaned, version, plans={})
        return True

    def _screen_material(self, piece: Piece, inputs: dict[str, str], withheld: set[str]) -> bool:
        """For a piece that has no draft yet, which can simply begin again."""
        pieces = self.memory.pieces
        if not withheld and all(text == getattr(piece, name) for name, text in inputs.items()):
            return False
        afresh = {
            "brief": Brief(skip_angles=piece.brief.skip_angles, form=piece.brief.form),
            "draft": Work(),
            "remarks": [],
            "paused_in": "",
        }
        state = State.BRIEFING if piece.state in LIVE else piece.state
        outcome = "so I am starting it again without that"
        if PASSED_ON in withheld:
            inputs |= {"said": "" if piece.passed_by else piece.said, "forwarded": ""}
            state, outcome, afresh["notes"] = State.CANCELLED, "so I have set it aside", []
        pieces.forget_excerpts(piece)
        moved = pieces.move(piece, state, title=shorten("".join(inputs.values()), 50) or UNTITLED, **inputs, **afresh)
        if piece.state in LIVE:
            cause = "a note that is withheld now" if withheld else "a hidden comment or a secret"
            self._tell(moved, f"Draft #{piece.id} drew on {cause}, {outcome}.")
        return True

    def _may_be_out(self, piece: Piece) -> bool:
        """Taking words out of the stored text would not take them off the blog."""
        releases = self.memory.releases
        if any(r.is_the_piece for r in releases.in_state("reserved", "uncertain", piece=piece.id)):
            return True
        return piece.state == State.PUBLISHED or (piece.state == State.RELEASING and releases.is_live(piece))

    def _tell(self, piece: Piece, text: str) -> Piece:
        """The owner is told, and never the assistant that started the piece."""
        if piece.chat == ASSISTANT:
            piece = replace(piece, chat=self.notices.chat(), cause=None)
            self.memory.pieces.annotate(piece, chat=piece.chat, cause=None)
        self.memory.conversation.post(piece.chat, Reply(text, "notice", piece.writer, piece.id, cause=piece.cause))
        return piece

    def _visible(self, text: str) -> str:
        return self.redact(self.library.without_withheld_names(without_comments(text)))


def _may_repeat(excerpt: Excerpt, note: int) -> bool:
    """A corrected sentence, or a post edited on the blog, counts as the owner's with all that a note gave it."""
    return excerpt.is_owners and excerpt.number > note and excerpt.title != EDIT
