"""A piece's stages. Each stores its output before the next begins, so a crash repeats only the one it hit."""

import time
from dataclasses import asdict, dataclass, replace
from typing import Any

from crew.editorial.brief import Brief, make_brief
from crew.editorial.drafting import write_draft
from crew.editorial.feedback import apply_feedback, statements
from crew.editorial.release import Releaser
from crew.editorial.repair import repair
from crew.editorial.research import Researcher
from crew.editorial.styling import in_house_style, with_closing
from crew.editorial.tidying import Draft
from crew.editorial.versions import Versions
from crew.failures import explain
from crew.language import plural, word_count
from crew.learning.house_style import CLOSING, code_holds
from crew.leases import lease
from crew.progress import Progress
from crew.roster import RosterFile
from crew.staff import Job, Staff
from integrations.errors import InputError
from memory import Memory
from memory.messages import Button, Reply
from memory.pieces import Overtaken
from memory.records import Excerpt, Piece, State

MAX_REPAIRS = 2
MIN_MATERIAL_WORDS = 15


@dataclass(frozen=True)
class Pipeline:
    memory: Memory
    roster: RosterFile
    staff: Staff
    researcher: Researcher
    versions: Versions
    releaser: Releaser
    progress: Progress

    def run(self, piece_id: int, *, wait: bool = False) -> bool:
        """Works until the piece needs its owner or is done. False if someone else is working on it."""
        stages = {
            State.BRIEFING: self._brief,
            State.RESEARCHING: self._research,
            State.DRAFTING: self._draft,
            State.CHECKING: self._check,
            State.REVISING: self._revise,
            State.RELEASING: self._release,
        }
        with lease(self.memory.folder, f"piece-{piece_id}", wait=wait) as granted:
            while granted and (piece := self.memory.pieces[piece_id]).state in stages:
                try:
                    stages[piece.state](piece)
                except Overtaken:
                    continue
                except Exception as error:
                    self._pause(piece, error)
            if granted:
                self.progress(piece.chat, "", piece.id)
            return granted

    def _brief(self, piece: Piece) -> None:
        brief = make_brief(piece.said, self.staff, self._job(piece, "Reading your note", "research"))
        self.memory.pieces.move(piece, State.RESEARCHING, brief=brief.model_dump(), title=brief.title or piece.title)

    def _research(self, piece: Piece) -> None:
        brief = Brief(**piece.brief)
        small = self.staff.model(self._job(piece, "")).small
        found = self.researcher.research(piece, brief, self._job(piece, "Researching", "research"), small=small)
        remarks = found.remarks + [f"Left out as an aside: “{aside}”" for aside in brief.asides]
        remarks += [f"Taken as an instruction: “{text}”" for text in brief.instructions if "…" not in text]
        if all(excerpt.is_owners for excerpt in found.excerpts):
            if word_count(" ".join(brief.points)) < MIN_MATERIAL_WORDS:
                ask = "I have too little to go on, and will not make things up. Tell me more, or send a link."
                return self._finish(piece, State.ASKING, Reply(" ".join([*found.remarks, ask]), "question"))
            remarks.append("I found nothing to add, so it is written from your words alone.")
        with self.memory.store.transaction():
            self.memory.pieces.move(piece, State.DRAFTING, remarks=remarks)
            self.memory.pieces.forget_excerpts(piece)
            self.memory.pieces.save_excerpts(piece, found.excerpts)
        return None

    def _draft(self, piece: Piece) -> None:
        excerpts = self.memory.pieces.excerpts(piece)
        job = self._job(piece, "Writing")
        draft = write_draft(Brief(**piece.brief), excerpts, self.staff, job)
        draft = with_closing(draft, self.versions.style(), self.staff, job)
        self.memory.pieces.move(piece, State.CHECKING, draft=asdict(draft) | {"repairs": 0})

    def _check(self, piece: Piece) -> None:
        self.progress(piece.chat, "Checking", piece.id)
        draft, repairs = Draft(piece.draft["title"], piece.draft["body"]), piece.draft["repairs"]
        excerpts = self.memory.pieces.excerpts(piece)
        draft = in_house_style(draft, self.versions.style(), piece.said)
        version = self.versions.checked(piece, draft, excerpts, "written")
        if version.problems and repairs < MAX_REPAIRS:
            job = self._job(piece, f"Correcting {plural(len(version.problems), 'sentence')}")
            draft = repair(draft, version.problems, excerpts, self.staff, job)
            self.memory.pieces.move(piece, State.CHECKING, draft=asdict(draft) | {"repairs": repairs + 1})
        else:
            self.versions.offer(piece, version)

    def _revise(self, piece: Piece) -> None:
        """The owner's feedback gets one pass: what they asked for is not then argued with."""
        feedback, excerpts = piece.feedback[0], self.memory.pieces.excerpts(piece)
        base = self.memory.pieces.version(piece, feedback["version"])
        added = [
            Excerpt("owner", text, number=len(excerpts) + n) for n, text in enumerate(statements(feedback["text"]), 1)
        ]
        job, instructions = self._job(piece, "Revising"), piece.brief.get("instructions", [])
        draft, style = Draft(base.title, base.body), self.versions.style()
        try:
            if feedback.get("rule") and self.staff.model(job).small and code_holds(feedback["text"]):
                draft = with_closing(draft, style, self.staff, job) if CLOSING.search(feedback["text"]) else draft
            else:
                draft = apply_feedback(draft, feedback["text"], instructions, excerpts + added, self.staff, job)
        except InputError as error:
            return self._finish(piece, State.WAITING, Reply(str(error), "error"), feedback=[])
        version = self.versions.checked(piece, in_house_style(draft, style), excerpts + added, feedback["text"])
        return self.versions.offer(piece, version, base, added, feedback_done=1)

    def _release(self, piece: Piece) -> None:
        state, reply = self.releaser.release(piece)
        self._finish(piece, state, replace(reply, agent=self.roster.current().holder("publish").name))

    def _pause(self, piece: Piece, error: Exception) -> None:
        cause = self.staff.redact(explain(error))
        text = f"{piece.label} stopped while {piece.state}. {cause} Say **retry** to go on from there."
        reply = Reply(text, "error", buttons=[Button("Retry", f"/retry #{piece.id}")])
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
        if duty == "write":
            return Job(roster.find(piece.writer) or roster.holder(duty), piece.state, piece.id, "writer", on_text)
        return Job(roster.holder(duty), piece.state, piece.id, "fast", on_text)
