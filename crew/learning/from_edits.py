"""Compares what was drafted with what the owner published, and proposes a rule where the same change recurs."""

import difflib
from dataclasses import dataclass

from pydantic import BaseModel

from crew.checking.sentences import sentences
from crew.config.changes import Changes
from crew.config.home_files import PERSONA
from crew.learning.knowledge import Knowledge
from crew.learning.lines import as_line, mostly_repeats, read_lines, with_line
from crew.team.staff import Job, Staff
from crew.text.language import URL, shorten, word_count
from memory.messages import Reply
from memory.records import Piece

COMPARED = "edits compared up to"
MOST_PIECES = 8
MOST_CHANGES = 8
FEWEST_PIECES = 2
LONGEST_RULE = 30


class Habit(BaseModel):
    change: str
    pieces: list[int]
    rule: str


@dataclass(frozen=True)
class EditLearning:
    knowledge: Knowledge
    changes: Changes
    staff: Staff

    def proposal(self, job: Job) -> Reply | None:
        """It makes no call until another edited piece has been published. A small model invents habits."""
        if not self.staff.profile(job).can_judge:
            return None
        memory = self.changes.memory
        published = memory.releases.published()
        latest = sorted(published, key=published.__getitem__)[-4 * MOST_PIECES :]
        edited = {n: found for n in latest if (found := self._edits_of(memory.pieces[n]))}
        edited = dict(list(edited.items())[-MOST_PIECES:])
        newest = max((published[number] for number in edited), default=0)
        if len(edited) < FEWEST_PIECES or newest <= memory.store.kept(COMPARED, 0):
            return None
        room = self.staff.profile(job).sample_characters // len(edited)
        shown = {number: shorten(" | ".join(found), room) for number, found in edited.items()}
        habit = self.staff.ask_for(
            Habit, job, self.staff.prompts("learn_edits", edited=shown, rules=self.knowledge.rules()), 250
        )
        memory.store.keep(COMPARED, newest)
        where, rule = sorted(set(habit.pieces) & set(edited)), habit.rule.strip() and as_line(habit.rule)
        if (
            len(where) < FEWEST_PIECES
            or not 1 < word_count(rule) <= LONGEST_RULE
            or URL.search(rule)
            or self._is_known(rule)
        ):
            return None
        summary = f"You made the same change in {', '.join(f'#{n}' for n in where)}, so I suggest the rule “{rule}”"
        return self.changes.propose(summary, {PERSONA: with_line(self.changes.files.read(PERSONA), rule)})

    def _edits_of(self, piece: Piece) -> list[str]:
        """Not of a sentence from a note, which may be withheld by now, nor one that was made to keep a secret."""
        memory = self.changes.memory
        first, held = memory.pieces.version(piece, 1), memory.releases.on_the_blog(piece.id)
        if first.origin != "written" or held is None or held.version == 1 or piece.notes:
            return []
        notes = {excerpt.number for excerpt in memory.pieces.note_excerpts(piece)}
        if memory.pieces.withheld_excerpts(piece, 1) or piece.has_confidences:
            return []
        a, b = (
            [version.title, *(s.text for s in sentences(version.body) if not notes.intersection(s.cites))]
            for version in (first, memory.pieces.version(piece, held.version))
        )
        steps = (step for step in difflib.SequenceMatcher(None, a, b, False).get_opcodes() if step[0] != "equal")
        edits = (f"“{' '.join(a[i:j])}” became “{' '.join(b[k:m])}”" for _, i, j, k, m in steps)
        harmless = (edit for edit in edits if not self.knowledge.may_tell_a_secret(edit))
        return list(harmless)[:MOST_CHANGES]

    def _is_known(self, rule: str) -> bool:
        """Also one that was proposed before, whatever the answer was."""
        earlier = self.changes.memory.changes.latest(-1, "proposed", "declined", "applied", "undone")
        added = [
            line
            for change in earlier
            for edit in change.edits
            if edit.file == PERSONA
            for line in read_lines(edit.after)
        ]
        return self.knowledge.was_forgotten(rule) or any(
            mostly_repeats(rule, old) for old in (*self.knowledge.rules(), *added)
        )
