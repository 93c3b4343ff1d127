"""The owner's verdict on a draft."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

from pydantic import Field

from crew.actions.action import PUBLISHERS, WRITERS, Action, Call, Command, Effect, Hidden, Listed, Result
from crew.actions.desk import Desk
from crew.actions.targets import PieceAction, Target, editable
from crew.editorial.presentation import present
from crew.publishing.approval import APPROVED, THE_ARTICLE, Covered, off_the_schedule, withdraw_approvals
from crew.publishing.reports import still_to_approve
from crew.text.language import plural
from crew.text.times import read_moment, spoken
from integrations.errors import InputError
from memory import Memory
from memory.messages import Button, Reply, button
from memory.records import OPEN, SET_ASIDE, WRITING, Piece, State
from memory.work import Wish

# A draft that is being revised counts, or its "approve" would fall on another one.
APPROVABLE = (*WRITING, State.WAITING, State.PAUSED)
ANYWAY = "[anyway{anyway=true}]"
APPROVAL_FORM = " ".join(
    ["[[draft] {piece}] [version {version}] [[the] {channels:channels}]", ANYWAY, "[{when}]", ANYWAY]
)

When = Annotated[str, Field(description='Local time in ISO 8601, such as 2031-03-04T09:00, or "now".')]


class Approve(PieceAction):
    """Ask the owner to confirm publishing a draft, now or at `when`. If it is being written or revised, they are asked
    with the new version."""

    name, effect, duties, states, may_guess = "approve", Effect.IRREVERSIBLE, PUBLISHERS, APPROVABLE, False
    commands = (
        Command("approve", "publish the waiting draft; also “all”, a channel, “anyway” or a time", (APPROVAL_FORM,)),
    )
    once_chosen = ", and that one is approved for publishing"
    menu = "wants the draft published, now or at a set time"
    asks = {"when": "the time, or now"}

    when: When = ""
    channels: Listed[str] = Field(
        [], description='Empty for the blog alone, ["all"], or the names of "blog" and channels.'
    )
    anyway: Hidden[bool] = False

    def still_applies(self, memory: Memory) -> bool:
        has_channels = self.channels and self.piece and memory.releases.channels_offered(self.piece)
        # "Take it down, and put it out again on Thursday."
        under_way = memory.releases.in_state("approved", "reserved", piece=self.piece) if self.piece else []
        is_being_hidden = any(release.hides_the_post for release in under_way)
        return bool(has_channels) or is_being_hidden or super().still_applies(memory)

    def confirmation(self, desk: Desk, call: Call) -> list[Reply]:
        piece = self._target(desk, call).piece
        asked = desk.approvals.last_asked(piece)
        wish = self._wish(self._moment(desk, desk.approvals.time_of(asked)), desk)
        if piece.state == State.PARKED and piece.version:
            back = desk.assignments.go_on(piece, call.message)
            return [*back, desk.approvals.question(desk.memory.pieces[piece.id], wish)]
        if piece.state in WRITING:
            desk.memory.pieces.annotate(piece, wish=wish)
            return [
                Reply(f"Once draft #{piece.id} is ready, I will ask you about publishing it.", "notice", piece=piece.id)
            ]
        covered = desk.approvals.covered(piece, wish.channels)[0]
        if refusal := self._left_out(covered, desk) or _refusal(covered, desk.memory):
            raise InputError(refusal)
        question = desk.approvals.question(piece, wish)
        if call.message.spoken:
            question = replace(question, text=f"{question.text} A recording can be misheard, so press or type it.")
        was_shown = desk.memory.conversation.was_shown(piece.id, piece.version, call.message.sent_at)
        is_shown_now = piece.cause == call.message.id
        return [question] if was_shown or is_shown_now else [present(desk.memory, piece), question]

    def run(self, desk: Desk, call: Call) -> list[Reply]:
        if call.message.attached or call.message.forwarded:
            raise InputError("Nothing was published, as that came with a file or another message. Approve on its own.")
        moment, target = self._moment(desk), self._target(desk, call)
        # It was sent before the question about that time had come, and does not mean "now".
        if not (self.when or call.message.order) and (asked := desk.approvals.last_asked(target.piece)).when:
            told = Reply("Nothing was published, as you had asked for a later time.", "notice")
            return [told, desk.approvals.question(target.piece, Wish(asked.when, self._named(desk) or asked.channels))]
        replies = []
        for covered in desk.approvals.covered(target.piece, self._named(desk)):
            version = target.version if covered.piece.id == target.piece.id else None
            replies += self._objections(covered, version, desk, call) or _release(covered, moment, desk, call)
        return replies

    def _moment(self, desk: Desk, proposed: datetime | None = None) -> datetime | None:
        """ "No, at six" keeps the day that was `proposed`."""
        moment = read_moment(self.when or "now", now := desk.now(), proposed)
        return None if moment == now else moment

    def _wish(self, moment: datetime | None, desk: Desk) -> Wish:
        return Wish(moment.isoformat() if moment else "", self._named(desk))

    def _named(self, desk: Desk) -> list[str]:
        named = [name.lower() for name in self.channels]
        for name in (name for name in named if name not in (*THE_ARTICLE, *desk.channels.names)):
            raise InputError(f"Nothing was approved, because {name} is not set up as a channel.")
        return named

    def _left_out(self, covered: Covered, desk: Desk) -> str:
        """A channel that was named is never dropped without a word."""
        missing = [name for name in self._named(desk) if name not in covered.names]
        if not missing or not (covered.article or covered.channels):
            return ""
        how = "Give its text, or approve without it."
        return f"Nothing was approved, because {covered.piece.label} has no post waiting for {missing[0]}. {how}"

    def _target(self, desk: Desk, call: Call) -> Target:
        memory = desk.memory
        if self.channels and self.piece is None and call.message.reply_to is None:
            candidates = memory.pieces.in_state(*APPROVABLE)
            offered = [release.piece for release in memory.releases.channels_offered(None) if release.piece]
            last = memory.conversation.last_about_a_piece(call.message)
            # One piece in several languages is one piece.
            if len({piece.parent or piece.id for piece in candidates}) == 1:
                return Target(candidates[0], self.version)
            if offered and not candidates:
                return Target(
                    memory.pieces[last.piece if last and last.piece in offered else offered[-1]], self.version
                )
        return self.target(memory, call)

    def _objections(self, covered: Covered, approved_version: int | None, desk: Desk, call: Call) -> list[Reply]:
        piece, memory = covered.piece, desk.memory
        if piece.state == State.PUBLISHED and approved_version not in (None, piece.version):
            gone = f"Version {approved_version} is no longer waiting, so nothing was published."
            return [Reply(f"{gone} {piece.label} is out as version {piece.version}.", piece=piece.id)]
        if refusal := self._left_out(covered, desk) or _refusal(covered, memory):
            return [Reply(refusal, piece=piece.id)]
        version = memory.pieces.version(piece)
        if approved_version not in (None, version.number):
            stale = f"You approved version {approved_version}, but {piece.label} is now at version {version.number}."
            return [Reply(f"{stale} Nothing was published; here is the current one."), *self._again(piece, desk)]
        if not memory.conversation.was_shown(piece.id, version.number, call.message.sent_at):
            return [Reply("You had not seen this version yet, so nothing was published."), *self._again(piece, desk)]
        if covered.article and version.problems and not self.anyway:
            text = f"{piece.label} has {plural(len(version.problems), 'open problem')}, so it was not published."
            order = self.order(piece=piece.id, version=version.number, anyway=True)
            buttons = [Button("Approve anyway", order, ["approve anyway"])]
            advice = "Say what to change, or **approve anyway**."
            return [Reply(f"{text} {advice}", piece=piece.id, version=version.number, buttons=buttons)]
        return []

    def _again(self, piece: Piece, desk: Desk) -> list[Reply]:
        """With a time, the question is put again, or the next "approve" would publish at once."""
        moment = self._moment(desk)
        asked = [desk.approvals.question(piece, self._wish(moment, desk))] if moment else []
        return [present(desk.memory, piece), *asked]


class ApproveSeveral(Action):
    """The yes to one question about several pieces."""

    name, effect = "approve_several", Effect.IRREVERSIBLE

    approvals: list[Approve]
    # The question's lines.
    asked: list[str]

    def still_applies(self, memory: Memory) -> bool:
        return any(approval.still_applies(memory) for approval in self.approvals)

    def confirmation(self, desk: Desk, call: Call) -> list[Reply]:
        return [reply for approval in self.approvals for reply in approval.confirmation(desk, call)]

    def run(self, desk: Desk, call: Call) -> Result:
        return [reply for approval in self.approvals for reply in approval.run(desk, call)]


class Reject(PieceAction):
    """Give a draft or a kept idea up. It can be brought back."""

    name, effect, duties, states, may_guess = "reject", Effect.UNDOABLE, WRITERS, OPEN, False
    commands = (Command("reject", "give a draft up", ("[[draft] {piece}]",)),)
    menu = "wants a whole draft scrapped"

    def run(self, desk: Desk, call: Call) -> Result:
        memory, piece = desk.memory, self.target(desk.memory, call).piece
        piece = off_the_schedule(piece, memory) if self.version in (None, piece.version) else piece
        if piece.state in SET_ASIDE and piece.state != State.PARKED:
            return [Reply(f"{piece.label} was {piece.state} already.", piece=piece.id)]
        if piece.state != State.PARKED and editable(piece).state == State.PUBLISHED:
            raise InputError(f"{piece.label} is published; /unpublish takes it down.")
        if self.version and self.version != piece.version:
            stale = f"{piece.label} is now at version {piece.version}, so it was not rejected; here it is."
            return [Reply(stale), present(memory, piece)]
        if (live := memory.releases.on_the_blog(piece.id)) and live.is_public:
            title = memory.pieces.version(piece, live.version).title
            details = {"tags": live.post["tags"], "categories": live.post.get("categories", [])}
            piece = memory.pieces.move(
                piece, State.PUBLISHED, version=live.version, title=title, feedback=[], wish=None, **details
            )
            desk.channels.offer(piece, None)
            stays = f"Rejected the redraft. #{piece.id} stays as it was published."
            told = f"{stays} {still_to_approve(memory, piece.id)}".strip()
            return [Reply(told, piece=piece.id, version=live.version)]
        memory.pieces.move(piece, State.REJECTED, feedback=[], wish=None)
        withdraw_approvals(memory, piece.id)
        memory.runs.drop_reminder_of(piece.id)
        back = [button("Bring it back", "retry", piece=piece.id)]
        return [Reply(f"Rejected {piece.label}. `/retry #{piece.id}` brings it back.", piece=piece.id, buttons=back)]


def _refusal(covered: Covered, memory: Memory) -> str:
    piece = covered.piece
    if not covered.article and not covered.channels:
        return f"{piece.label} has no such post waiting for approval."
    if piece.state in APPROVED:
        sooner = " For another time, move it or unschedule it." if piece.state == State.RELEASING else ""
        return f"{piece.label} is already approved, and goes out only once.{sooner}" if covered.article else ""
    if piece.state not in OPEN:
        return f"{piece.label} was {piece.state}; `/retry #{piece.id}` brings it back."
    if piece.state in WRITING or not piece.version:
        return f"{piece.label} is not ready. Approve it once you have seen the finished draft."
    if not memory.pieces.version(piece).body.strip():
        return f"{piece.label} has no text, so there is nothing to publish."
    if piece.feedback:
        return f"Your feedback on {piece.label} has not been applied. Say **retry**, or /cancel it and approve."
    return ""


def _release(covered: Covered, moment: datetime | None, desk: Desk, call: Call) -> list[Reply]:
    piece, replies = covered.piece, []
    names = ", ".join(release.destination for release in covered.channels)
    desk.approvals.give(covered, moment or desk.now(), call.message.id)
    if covered.article:
        desk.assignments.set_going(piece, State.RELEASING, call.message, feedback=[], wish=None)
    if moment:
        what = f"{piece.label} will go out on" if covered.article else f"#{piece.id} does not go to {names} before"
        how = "Say “move it to …” or “unschedule” to change that."
        held = desk.memory.releases.on_the_blog(piece.id) if covered.article else None
        stays = " Until then, the post stays on the blog as it is." if held and held.is_public else ""
        replies.append(Reply(f"{what} {spoken(moment)}.{stays} {how}", piece=piece.id))
    if covered.channels:
        waits = not covered.article and piece.state not in APPROVED
        once = "you have approved the article too" if waits else "the article is online"
        replies.insert(
            0, Reply(f"#{piece.id} is approved for {names}, to follow once {once}.", "notice", piece=piece.id)
        )
    return replies


ACTIONS: list[type[Action]] = [Approve, ApproveSeveral, Reject]
