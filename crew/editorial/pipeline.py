"""A piece's stages. Each stores its output before the next begins, so a crash repeats only the one it hit."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from crew.budget import OverBudget
from crew.checking.citing import cite
from crew.commands import yes_and_no
from crew.editorial.angles import present_angles, propose_angles, wants_angles
from crew.editorial.brief import Brief, make_brief
from crew.editorial.draft import Draft
from crew.editorial.drafting import write_draft
from crew.editorial.feedback import apply_feedback, statements
from crew.editorial.languages import languages_of, translated
from crew.editorial.polishing import Polisher
from crew.editorial.research import Researcher
from crew.editorial.screening import Screening
from crew.editorial.styling import in_house_style, with_closing
from crew.editorial.versions import Versions
from crew.failures import explain
from crew.language import detect_language, plural, word_count
from crew.learning.house_style import CLOSING, code_holds
from crew.leases import lease
from crew.progress import Progress
from crew.publishing.channels import Plan
from crew.roster import RosterFile
from crew.staff import Job, Staff
from integrations.documents import from_markdown
from integrations.errors import InputError
from memory import Memory
from memory.messages import ASSISTANT, Button, Reply
from memory.pieces import Overtaken
from memory.records import CORRECTION, Excerpt, Piece, State, Version

COPY_EDIT = "Copy-edit it lightly"
MIN_MATERIAL_WORDS = 15


@dataclass(frozen=True)
class Pipeline:
    memory: Memory
    roster: RosterFile
    staff: Staff
    researcher: Researcher
    versions: Versions
    polisher: Polisher
    screening: Screening
    progress: Progress
    # The settings of the same names.
    angles: str
    languages: Sequence[str]

    def run(self, piece_id: int, *, wait: bool = False) -> bool:
        """Works until the piece needs its owner or is done. False if someone else is working on it."""
        stages = {
            State.BRIEFING: self._brief,
            State.RESEARCHING: self._research,
            State.DRAFTING: self._draft,
            State.CHECKING: self._check,
            State.REVISING: self._revise,
        }
        with lease(self.memory.folder, f"piece-{piece_id}", wait=wait) as granted:
            while granted and (piece := self.memory.pieces[piece_id]).state in stages:
                try:
                    if not self.screening.screen(piece):
                        stages[piece.state](piece)
                except Overtaken:
                    continue
                except Exception as error:
                    self._pause(piece, error)
            if granted:
                self.progress(piece.chat, "", piece.id)
            return granted

    def _brief(self, piece: Piece) -> None:
        job = self._job(piece, "Reading your note", "research")
        # With a draft of the owner's, everything that they said is instructions.
        brief = (
            Brief(instructions=[piece.said] if piece.said else [])
            if piece.own_draft
            else make_brief(piece.said, self.staff, job)
        )
        brief.languages = languages_of(piece.own_draft or piece.said, " ".join(brief.instructions), self.languages)
        columns = {"brief": brief.model_dump(), "title": brief.title or piece.title, "language": brief.languages[0]}
        self.memory.pieces.move(piece, State.RESEARCHING, **columns)

    def _research(self, piece: Piece) -> None:
        brief, job = Brief(**piece.brief), self._job(piece, "Researching", "research")
        small = self.staff.model(self._job(piece, "")).small
        found = self.researcher.research(piece, brief, job, small=small)
        remarks = found.remarks + [f"Left out as an aside: “{aside}”" for aside in brief.asides]
        remarks += [f"Taken as an instruction: “{text}”" for text in brief.instructions if "…" not in text]
        read = [excerpt.text for excerpt in found.excerpts if not excerpt.is_owners]
        # A large model can make a short piece of one fact that it read, and a small one only nonsense.
        least = MIN_MATERIAL_WORDS if not read else 2 * MIN_MATERIAL_WORDS if small else 0
        if word_count(" ".join([*([] if piece.passed_by else brief.points), *read])) < least and not piece.own_draft:
            known = [f"All that I found is: “{' '.join(read)}”"] if read else []
            ask = "I have too little to go on, and will not make things up. Tell me more, or send a link."
            return self._finish(piece, State.ASKING, Reply(" ".join([*found.remarks, *known, ask]), "question"))
        if not read and not piece.own_draft:
            remarks.append("I found nothing to add, so it is written from your words alone.")
        excerpts = translated(found.excerpts, piece.language, self.staff, job)
        with self.memory.store.transaction():
            self.memory.pieces.move(piece, State.DRAFTING, remarks=remarks)
            self.memory.pieces.forget_excerpts(piece)
            self.memory.pieces.save_excerpts(piece, excerpts)
        return None

    def _draft(self, piece: Piece) -> None:
        brief, excerpts = Brief(**piece.brief), self.memory.pieces.excerpts(piece)
        if not brief.angles and wants_angles(self.angles, piece, brief):
            brief.angles = propose_angles(brief, excerpts, self.staff, self._job(piece, "Looking for angles"))
            return self._finish(
                piece, State.CHOOSING, present_angles(piece, brief.angles, excerpts), brief=brief.model_dump()
            )
        if brief.languages[1:]:
            return self._branch(piece, brief, excerpts)
        job = self._job(piece, "Writing")
        if piece.own_draft and piece.language == detect_language(piece.own_draft):
            own = from_markdown(piece.own_draft, "Untitled")
            draft = apply_feedback(
                Draft(own.title, cite(own.text, excerpts)), piece.said or COPY_EDIT, [], excerpts, self.staff, job
            )
        else:
            draft = write_draft(brief, excerpts, self.staff, job)
        draft = with_closing(draft, self.versions.style(), self.staff, job)
        self.memory.pieces.move(piece, State.CHECKING, draft={"draft": asdict(draft), "revisions": 0})
        return None

    def _branch(self, piece: Piece, brief: Brief, excerpts: list[Excerpt]) -> None:
        """Each further language is a piece of its own, written from the same research."""
        others, brief.languages = brief.languages[1:], brief.languages[:1]
        shared = {
            name: getattr(piece, name)
            for name in ("chat", "cause", "writer", "title", "said", "forwarded", "own_draft", "passed_by", "notes")
        }
        with self.memory.store.transaction():
            self.memory.pieces.move(piece, State.DRAFTING, brief=brief.model_dump())
            for language in others:
                sibling = self.memory.pieces.create(
                    state=State.DRAFTING, brief=brief.model_dump(), language=language, parent=piece.id, **shared
                )
                self.memory.pieces.save_excerpts(sibling, excerpts)

    def _check(self, piece: Piece) -> None:
        outcome = self.polisher.round(piece, self.memory.pieces.excerpts(piece), partial(self._job, piece))
        if isinstance(outcome, Version):
            self.versions.offer(piece, outcome, plans=self._plan_channels(piece, outcome))
        else:
            self.memory.pieces.move(piece, State.CHECKING, draft=outcome)

    def _revise(self, piece: Piece) -> None:
        """The owner's feedback gets one pass: what they asked for is not then argued with."""
        feedback, excerpts = piece.feedback[0], self.memory.pieces.excerpts(piece)
        base = self.screening.cleaned(piece, self.memory.pieces.version(piece, feedback["version"]))
        said = Excerpt("owner", "", CORRECTION)
        if feedback.get("chat") == ASSISTANT:
            said = Excerpt("forward", "", "An assistant's feedback")
        first = self.memory.pieces.next_excerpt_number(piece)
        added = [replace(said, text=text, number=n) for n, text in enumerate(statements(feedback["text"]), first)]
        job, instructions = self._job(piece, "Revising"), piece.brief.get("instructions", [])
        draft, style = Draft.of(base), self.versions.style()
        try:
            if feedback.get("rule") and self.staff.model(job).small and code_holds(feedback["text"]):
                draft = with_closing(draft, style, self.staff, job) if CLOSING.search(feedback["text"]) else draft
            else:
                draft = apply_feedback(draft, feedback["text"], instructions, excerpts + added, self.staff, job)
        except InputError as error:
            return self._finish(piece, State.WAITING, Reply(str(error), "error"), feedback=[])
        version = self.versions.checked(
            piece,
            in_house_style(draft, style),
            excerpts + added,
            feedback["text"],
            self._job(piece, "Checking", "edit"),
        )
        return self.versions.offer(piece, version, base, added, 1, self._plan_channels(piece, version))

    def _plan_channels(self, piece: Piece, version: Version) -> dict[str, Plan] | None:
        channels = self.versions.channels
        return (
            channels.plan(piece, version, self._job(piece, "Writing for the channels", "promote"))
            if channels.names
            else None
        )

    def _pause(self, piece: Piece, error: Exception) -> None:
        cause = self.staff.redact(explain(error))
        text = f"{piece.label} stopped while {piece.state}. {cause} Say **retry** to go on from there."
        reply = Reply(text, "error", buttons=[Button("Retry", f"/retry #{piece.id}")])
        if isinstance(error, OverBudget):
            buttons = yes_and_no("Go on", f"/retry #{piece.id} -- spend more", "Not now")
            reply = Reply(
                f"{piece.label} is paused. {cause} Or shall I go on past it, this once?", "question", buttons=buttons
            )
        try:
            self._finish(piece, State.PAUSED, reply, paused_in=piece.state)
        except Overtaken:
            return

    def _finish(self, piece: Piece, state: State, reply: Reply, **columns: Any) -> None:
        with self.memory.store.transaction():
            self.memory.pieces.move(piece, state, **columns)
            reply = replace(reply, agent=reply.agent or piece.writer, piece=piece.id, cause=piece.cause)
            self.memory.conversation.post(piece.chat, reply)

    def _job(self, piece: Piece, doing: str, duty: str = "write") -> Job:
        roster = self.roster.current()
        words, looked = 0, 0.0

        def on_text(text: str) -> None:
            nonlocal words, looked
            words += text.count(" ")
            if not text or time.monotonic() - looked > 0.5:
                looked = time.monotonic()
                self.memory.pieces.check_unmoved(piece)
                count = f" ({plural(words, 'word')})" if words and duty == "write" else ""
                self.progress(piece.chat, doing + count, piece.id)

        if doing:
            on_text("")
        agent = (roster.find(piece.writer) if duty == "write" else None) or roster.holder(duty)
        tier = {"write": "writer", "edit": "editor", "promote": "fast"}.get(duty)
        return Job(agent, piece.state, piece.id, tier or "fast", on_text, piece.language if tier else "")
