"""Moving and cancelling what is approved and has not gone out yet."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo

from crew.commands import Call, Command
from crew.editorial.targets import find_target
from crew.publishing.offers import Offers
from crew.publishing.releaser import settle_piece
from crew.publishing.reports import label
from crew.times import TIME_EXAMPLES, is_only_a_clock, spoken, take_moment
from integrations.errors import InputError
from memory import Memory
from memory.messages import Reply
from memory.records import State
from memory.releases import ARCHIVE, BLOG, Release

UNSCHEDULE = re.compile(r"(?:unschedule(?: it)?|cancel the schedule)()")


@dataclass(frozen=True)
class Rescheduling:
    memory: Memory
    offers: Offers
    zone: tzinfo

    def commands(self) -> list[Command]:
        return [
            Command("move", "move a scheduled post, as in /move Friday at 8", self.move, self._hears_a_move),
            Command("unschedule", "cancel a scheduled post", self.unschedule, UNSCHEDULE),
        ]

    def move(self, call: Call) -> list[Reply]:
        now, when = (
            datetime.now(self.zone),
            re.sub(r"(?i)^(?:to|for) |,? (?:please|instead)\b|[.!]$", "", call.argument),
        )
        moment, unread = take_moment(when, now)
        if moment is None or unread:
            raise InputError(f"I cannot read that time, so nothing was moved. {TIME_EXAMPLES}")
        scheduled = self._scheduled(call)
        if is_only_a_clock(when):
            due = datetime.fromtimestamp(scheduled[0].due_at, self.zone)
            moment = max(moment, datetime.combine(due.date(), moment.timetz()))
        for release in scheduled:
            if release.destination == BLOG and release.piece:
                # The post carries its date, so it is made anew, from the same approved version.
                self.memory.releases.move(release, "void")
                piece = self.memory.pieces[release.piece]
                release = self.offers.make(piece, BLOG, self.offers.article(piece, moment))
            self.offers.approve(release, call.message.id, moment.timestamp())
        return [Reply(f"{self._names(scheduled)} will now go out on {spoken(moment)}.", piece=scheduled[0].piece)]

    def unschedule(self, call: Call) -> list[Reply]:
        scheduled = self._scheduled(call)
        for release in scheduled:
            withdraw_approvals(self.memory, release.piece)
            settle_piece(self.memory, release)
        return [
            Reply(f"{self._names(scheduled)} will not go out until you approve it again.", piece=scheduled[0].piece)
        ]

    def _hears_a_move(self, text: str) -> str | None:
        match = re.fullmatch(r"(?i)(?:move|reschedule|postpone)(?: it| the post)? (?:to|for|until) (.+)", text)
        return match[1] if match and self._waiting() else None

    def _waiting(self) -> list[Release]:
        return [release for release in self.memory.releases.in_state("approved") if release.piece and release.is_public]

    def _scheduled(self, call: Call) -> list[Release]:
        """Unless a number picks one piece, its other languages go with it, as they did when it was approved."""
        pieces, waiting = self.memory.pieces, self._waiting()
        if not waiting:
            raise InputError("Nothing is waiting for its time; /sends shows what is on its way.")
        piece = pieces[waiting[0].piece or 0]
        family = {member.id for member in pieces.family(piece)}
        if call.piece or call.message.reply_to or any(release.piece not in family for release in waiting):
            piece = find_target(self.memory, call, [State.RELEASING, State.PUBLISHED], guess=True).piece
        meant = {piece.id} if call.piece else {member.id for member in pieces.family(piece)}
        if scheduled := [release for release in waiting if release.piece in meant]:
            return scheduled
        raise InputError(f"{piece.label} is not waiting for its time; /sends shows what is.")

    def _names(self, releases: list[Release]) -> str:
        articles = [release for release in releases if release.destination == BLOG]
        return " and ".join(label(self.memory, release) for release in articles or releases)


def withdraw_approvals(memory: Memory, piece: int | None) -> None:
    """A channel's post is kept, to be approved again. The article is rendered anew when it is."""
    for release in memory.releases.in_state("approved", piece=piece):
        memory.releases.move(release, "void" if release.destination in (BLOG, ARCHIVE) else "offered")
