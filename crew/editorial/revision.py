"""All the feedback that waits on a piece gets one pass: what the owner asked for is not then argued with."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from crew.checking.citing import cite
from crew.checking.sentences import plain
from crew.checking.specifics import specifics
from crew.editorial import amendments
from crew.editorial.draft import Draft
from crew.editorial.edits import take_edit
from crew.editorial.feedback import Request, read_feedback, wants_something_back
from crew.editorial.hand_edits import replace_text, still_the_owners
from crew.editorial.off_the_record import take_off_the_record, with_remarks, without
from crew.editorial.parts import parts_of, without_parts
from crew.editorial.patches import patched
from crew.editorial.shortening import prose_words
from crew.editorial.spoken_edits import opens_with_a_cut, spoken_edits, with_cuts_apart
from crew.editorial.styling import in_house_style
from crew.editorial.vetting import Vetting
from crew.editorial.writers import writer_for
from crew.editorial.writers.by_code import left_out, restored, with_aside
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, coverage, quote_from
from integrations.errors import InputError
from memory import Memory
from memory.messages import UNKNOWN_NOTES, Reply
from memory.records import CORRECTION, Excerpt, Piece, Version
from memory.work import Feedback

# Words that share this much with a flagged sentence are about it.
REPEATS = 0.8


@dataclass(frozen=True)
class Reviser:
    memory: Memory
    staff: Staff
    vetting: Vetting

    def revised(self, piece: Piece, base: Version, job: Callable[[str, str], Job]) -> tuple[Version, list[Excerpt]]:
        """The next version, and the sources that the feedback adds."""
        excerpts, readings = self.memory.pieces.excerpts(piece), self.vetting.knowledge.readings
        added: list[Excerpt] = []
        requests = list(piece.brief.requests)

        def add(source: Excerpt, feedback: Feedback) -> None:
            theirs = Excerpt("forward", source.text, "An assistant's feedback")
            added.append(replace(theirs if feedback.by_assistant else source, number=next_number()))

        def next_number() -> int:
            return self.memory.pieces.next_excerpt_number(piece) + len(added)

        def edit(draft: Draft, feedback: Feedback) -> Draft:
            return take(draft, _edited(draft, feedback), feedback)

        def take(draft: Draft, edited: Draft, feedback: Feedback) -> Draft:
            draft, own_words = take_edit(
                draft, edited, excerpts + added, base.findings, next_number(), corrects=feedback.corrects
            )
            for source in own_words:
                add(source, feedback)
            return draft

        if not self.staff.profile(job("", "research")).sorts_reliably:
            piece = replace(piece, feedback=[one for each in piece.feedback for one in self._apart(each, piece, base)])
        draft, failures = Draft.of(base), list[InputError]()
        replacements = [feedback for feedback in piece.feedback if feedback.kind in ("replace", "append")]
        for feedback in replacements:
            with _collected_in(failures):
                draft = edit(draft, feedback)
        for feedback in (feedback for feedback in piece.feedback if feedback.kind == "option"):
            draft = patched(draft, feedback.text)
        drops = [feedback for feedback in piece.feedback if feedback.kind in ("section", "paragraph")]
        draft, cuts = replace(draft, body=without_parts(draft.body, drops)), bool(drops or replacements)
        for feedback in (feedback for feedback in piece.feedback if feedback.is_for_the_writer):
            writer = writer_for(self.staff, job("Revising", "write"))
            if feedback.kind == "rule":
                held = readings.style([feedback.text]) if readings.code_holds(feedback.text) else None
                draft = writer.follow_rule(draft, feedback.text, piece.brief, excerpts + added, held)
                continue
            if feedback.reviewer:
                advice = replace(Request(feedback.text), part=_paragraph_with(feedback.old, draft))
                draft = writer.revise(draft, advice, piece.brief, excerpts + added)
                cuts = True
                continue
            request = self._read(feedback.text, piece, draft, job("Revising", "research"))
            piece = self._in_confidence(piece, request.confidences)
            if request.restores:
                with _collected_in(failures):
                    if aside := left_out(piece.brief.asides, draft.body, request):
                        draft = take(draft, replace(draft, body=with_aside(draft.body, aside, piece.said)), feedback)
                    else:
                        draft = replace(draft, body=restored(draft.body, self._earlier_texts(piece, base), request))
                continue
            facts = [fact for fact in request.facts if quote_from(feedback.said or feedback.text, fact)]
            request = replace(request, facts=tuple(fact for fact in facts if not _is_flagged(fact, base, excerpts)))
            for fact in request.facts:
                add(Excerpt("owner", fact, CORRECTION), feedback)
            if not (feedback.by_assistant or request.cuts):
                requests.append(without(request.confidences, feedback.said or feedback.text, ""))
            request = _at_its_passage(request, feedback.old, draft)
            with _collected_in(failures):
                revised = writer.revise(draft, _counting_drops(request, base, drops), piece.brief, excerpts + added)
                # Code has put the owner's words in, which is an edit of theirs, and outranks what was misheard.
                is_their_edit = request.corrections and request.changes == ("add my fact",)
                draft = take(draft, revised, replace(feedback, corrects=True)) if is_their_edit else revised
            cuts |= request.cuts
        self._tell_of(failures, piece)
        for feedback in (feedback for feedback in piece.feedback if feedback.kind in ("title", "own title")):
            draft = edit(draft, feedback) if feedback.kind == "own title" else replace(draft, title=feedback.text)
        for feedback in (feedback for feedback in piece.feedback if feedback.kind == "description"):
            draft = edit(draft, feedback)
            requests.append(feedback.text)
        self._amend_notes(piece, amendments.amendments_in(piece, base.body, draft.body, excerpts, added))
        is_by_hand = not any(
            feedback.is_for_the_writer or feedback.kind in ("title", "option") for feedback in piece.feedback
        )
        if base.origin == "submitted":
            if is_by_hand:
                return still_the_owners(base, draft), added
            # It has never been checked, and so has no citations yet.
            draft = replace(draft, body=cite(draft.body, excerpts + added))
        # Other sentences may lean on a fact that has been corrected.
        is_by_hand &= not any(feedback.corrects for feedback in piece.feedback)
        piece = replace(piece, brief=replace(piece.brief, requests=list(dict.fromkeys(requests))))
        self.memory.pieces.annotate(piece, brief=piece.brief)
        draft = draft if piece.channel else self._styled(draft, drops)
        checker = None if is_by_hand else job("Checking", "edit")
        return self.vetting.checked(piece, draft, excerpts + added, "feedback", checker, base, cuts=cuts), added

    def _read(self, text: str, piece: Piece, draft: Draft, job: Job) -> Request:
        """Shown the draft, a small model makes all sorts of things of words that are not in it."""
        names_an_aside = not self.staff.profile(job).sorts_reliably and left_out(
            piece.brief.asides, draft.body, Request(text)
        )
        if names_an_aside and wants_something_back(text, self.staff, job):
            return Request(text, (), restores=True)
        return read_feedback(text, draft.body, self.staff, job)

    def _apart(self, feedback: Feedback, piece: Piece, base: Version) -> list[Feedback]:
        """Beside an exact edit, the rest is mostly its reason, which a small model would work into the draft."""
        edits, others = spoken_edits(feedback, base)
        if not edits:
            return with_cuts_apart(feedback)
        # What follows a cut may say which sentence it means.
        first_cut = next((n for n, clause in enumerate(others) if opens_with_a_cut(clause)), len(others))
        rest, cut = " ".join(others[:first_cut]), " ".join(others[first_cut:])
        if content_roots(rest):
            self._tell(piece, f"I took “{rest}” for no change. If it asks for one, say it again on its own.")
        return [*edits, replace(feedback, text=cut)] if content_roots(cut) else edits

    def _tell(self, piece: Piece, text: str, notes: Sequence[str] = ()) -> None:
        reply = Reply(text, "notice", piece.writer, piece.id, cause=piece.cause, notes=list(notes))
        self.memory.conversation.post(piece.chat, reply)

    def _styled(self, draft: Draft, drops: list[Feedback]) -> Draft:
        style = self.vetting.style()
        if drops and style.closing_text and style.closing_text not in plain(draft.body):
            draft = replace(draft, note="A rule of yours ends every post with those words. Take it back to lose them.")
        return in_house_style(draft, style)

    def _tell_of(self, failures: list[InputError], piece: Piece) -> None:
        """One change that cannot be made does not stop the others."""
        if len(failures) == len(piece.feedback):
            raise InputError(" ".join(dict.fromkeys(map(str, failures))))
        for failure in failures:
            self._tell(piece, f"One change was not made. {failure}")

    def _in_confidence(self, piece: Piece, remarks: Sequence[str]) -> Piece:
        take_off_the_record(remarks, piece.chat, self.memory.conversation)
        for remark in remarks:
            self._tell(piece, f"Left out as off the record: “{remark}”", [UNKNOWN_NOTES])
        return replace(piece, brief=with_remarks(piece.brief, remarks))

    def _amend_notes(self, piece: Piece, found: list[amendments.Amendment]) -> None:
        amendments.keep(found, self.memory.store)
        for place, wrong in {amendment.place: amendment.wrong for amendment in found}.items():
            told = f"Your note `{place}` says {wrong}. I leave the note as it is, and will remember your correction."
            self._tell(piece, told, [place])

    def _earlier_texts(self, piece: Piece, base: Version) -> list[str]:
        """Newest first, and none that drew on a note which is withheld now."""
        pieces = self.memory.pieces
        earlier = reversed(pieces.versions(piece)[: base.number - 1])
        return [version.body for version in earlier if not pieces.withheld_excerpts(piece, version.number)]


@contextmanager
def _collected_in(failures: list[InputError]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        failures.append(error)


def _at_its_passage(request: Request, passage: str, draft: Draft) -> Request:
    if not passage:
        return request
    text = f"{request.text}\n(That is about this passage: “{passage}”)"
    return replace(request, text=text, passage=passage, part=_paragraph_with(passage, draft) or request.part)


def _paragraph_with(passage: str, draft: Draft) -> str:
    return next((part for part in parts_of(draft.body, "paragraph") if quote_from(plain(part), passage)), "")


def _edited(draft: Draft, feedback: Feedback) -> Draft:
    if feedback.kind == "replace":
        return replace(replace_text(draft, feedback.old, feedback.text), note=draft.note)
    if feedback.kind == "append":
        return replace(draft, body=f"{plain(draft.body)}\n\n{feedback.text}")
    if feedback.kind == "description":
        return replace(draft, summary=feedback.text, body=plain(draft.body))
    return replace(draft, title=feedback.text, body=plain(draft.body))


def _is_flagged(fact: str, base: Version, excerpts: list[Excerpt]) -> bool:
    """To speak of a flagged claim is not to vouch for it, whatever a model makes of the words."""
    sources = "\n".join(excerpt.text for excerpt in excerpts)
    unsourced = [found for found in specifics(fact) if not found.occurs_in(sources)]
    flagged = [finding.sentence for finding in base.findings if finding.sentence]
    return any(
        any(found.occurs_in(sentence) for found in unsourced) or (not unsourced and coverage(fact, sentence) >= REPEATS)
        for sentence in flagged
    )


def _counting_drops(request: Request, base: Version, drops: list[Feedback]) -> Request:
    """What was dropped counts towards "shorter"."""
    if not drops or request.part:
        return request
    length, left = request.length(prose_words(base.body)), prose_words(without_parts(base.body, drops))
    return replace(request, words=min(length, left)) if length and length < prose_words(base.body) else request
