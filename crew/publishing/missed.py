"""Times that have passed with nothing published. The owner is told, and decides."""

import math
import time
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from crew.publishing.approval import approvals_in, as_it_was_approved, off_the_schedule, to_be_published
from crew.team.notices import Notices
from crew.text.times import spoken
from memory import Memory
from memory.messages import Reply, button
from memory.records import Piece, State
from memory.releases import Release

# Any later, and a post may well tell of something that is over.
LATEST_SECONDS = 7 * 86_400
MOST_QUESTIONS = 30


@dataclass(frozen=True)
class MissedTimes:
    memory: Memory
    notices: Notices
    zone: tzinfo

    def hold_if_stale(self, release: Release) -> bool:
        is_stale = time.time() > release.due_at + LATEST_SECONDS
        return is_stale and self.hold(release, "Masthead was not running then, and it may be out of date by now")

    def hold(self, release: Release, why: str) -> bool:
        """True if it was held. Only a piece that has never been tried is, since a try may have got through."""
        if not (release.piece and release.is_the_piece and release.is_public) or release.part > 1 or release.tries:
            return False
        with self.memory.store.transaction():
            piece = self.memory.pieces[release.piece]
            channels = as_it_was_approved(piece, self.memory.releases.in_state("approved", piece=piece.id))
            if off_the_schedule(piece, self.memory) == piece:
                return False
            self._tell(piece, release.due_at, why, channels)
        return True

    def tell_of_unanswered(self) -> None:
        """Of each "Publish it on Tuesday?" that is still open on Tuesday: the owner may think that it went out."""
        conversation, seen = self.memory.conversation, set[int]()
        questions = conversation.open_questions(math.inf, MOST_QUESTIONS)
        for question in questions:
            # The newest question about a piece is the one that counts.
            asked = [approval for approval in approvals_in(question) if approval.get("piece") not in seen]
            seen |= to_be_published(question)
            if not (missed := list(filter(self._has_passed, asked))):
                continue
            with self.memory.store.transaction():
                if not conversation.settle(question):
                    continue
                for other in questions:
                    if other.id < question.id and to_be_published(other) & to_be_published(question):
                        conversation.settle(other)
                for approval in missed:
                    due = datetime.fromisoformat(approval["when"]).timestamp()
                    self._tell(self.memory.pieces[approval["piece"]], due, "you had not said yes", approval["channels"])

    def _has_passed(self, approval: dict[str, Any]) -> bool:
        if not approval.get("when") or datetime.fromisoformat(approval["when"]).timestamp() > time.time():
            return False
        piece = self.memory.pieces[approval["piece"]]
        return piece.state == State.WAITING and piece.version == approval["version"]

    def _tell(self, piece: Piece, due: float, why: str, channels: list[str]) -> None:
        """No typed yes takes its button, since nobody was expecting this."""
        places = f" to {', '.join(channels)}" if channels else ""
        text = f"{piece.label} did not go out{places} on {spoken(datetime.fromtimestamp(due, self.zone))}: {why}."
        now = button("Publish now", "approve", piece=piece.id, version=piece.version, channels=channels)
        self.notices.post(
            Reply(f"{text} Approve it for now, or for another time.", "notice", piece=piece.id, buttons=[now])
        )
