"""The owner's verdict on a draft. This is the only place where an approval is made."""

from dataclasses import dataclass, replace

from crew.commands import Call, Command
from crew.editorial.presentation import present
from crew.editorial.release import BLOG
from crew.editorial.targets import find_target, replied_to
from crew.language import plural
from integrations.errors import InputError
from memory import Memory
from memory.messages import Button, Reply
from memory.records import OPEN, WRITING, Piece, State


@dataclass(frozen=True)
class Verdicts:
    memory: Memory

    def commands(self) -> list[Command]:
        return [
            Command("approve", "publish the waiting draft; add “anyway” to pass its problems", self.approve),
            Command("reject", "give a draft up", self.reject),
            Command("hold", "", lambda call: [Reply("Nothing is published until you approve it.")]),
            Command("check_approval", "", self.check_approval),
        ]

    def approve(self, call: Call) -> list[Reply]:
        words = call.argument.lower().split()
        if "all" in words:
            return self._approve_all(call, "anyway" * ("anyway" in words))
        if any(word != "anyway" and not word.isdigit() for word in words):
            raise InputError("Approve takes only a draft's number and “anyway”; send any changes first.")
        # A draft that is being revised counts, or its "approve" would fall on another one.
        target = find_target(self.memory, call, (*WRITING, State.WAITING, State.PAUSED), guess=False, numbered=True)
        piece = target.piece
        if refusal := self._refusal(piece):
            return [Reply(refusal, piece=piece.id)]
        version = self.memory.pieces.version(piece)
        if target.version not in (None, version.number):
            stale = f"You approved version {target.version}, but {piece.label} is now at version {version.number}."
            return [
                Reply(f"{stale} Nothing was published; here is the current one."),
                present(self.memory, piece),
            ]
        if not self.memory.conversation.was_shown(piece.id, version.number, call.message.sent_at):
            return [
                Reply("You had not seen this version yet, so nothing was published."),
                present(self.memory, piece),
            ]
        if version.problems and "anyway" not in words:
            text = f"{piece.label} has {plural(len(version.problems), 'open problem')}, so it was not published."
            button = Button("Approve anyway", f"/approve #{piece.id}.{version.number} anyway")
            advice = "Say what to change, or **approve anyway**."
            return [Reply(f"{text} {advice}", piece=piece.id, version=version.number, buttons=[button])]
        if call.message.spoken:
            return [_confirmation(piece, call)]
        self.memory.releases.approve(piece, version, BLOG, call.message.id)
        self.memory.pieces.move(piece, State.RELEASING, chat=call.message.chat, cause=call.message.id, feedback=[])
        return []

    def _approve_all(self, call: Call, argument: str) -> list[Reply]:
        """All the languages of one piece. Each still has to pass on its own."""
        waiting = self.memory.pieces.in_state(State.WAITING)
        one_family = len({piece.parent or piece.id for piece in waiting}) == 1 and not (
            call.piece or call.message.reply_to
        )
        piece = waiting[0] if one_family else find_target(self.memory, call, [State.WAITING], guess=False).piece
        family = [member for member in self.memory.pieces.family(piece) if member.state in OPEN] or [piece]
        seen = replied_to(self.memory, call.message)
        versions = {piece.id: call.version or (seen.version if seen else None)}
        calls = (
            replace(call, argument=argument, piece=member.id, version=versions.get(member.id)) for member in family
        )
        return [reply for each in calls for reply in self.approve(each)]

    def check_approval(self, call: Call) -> list[Reply]:
        """For a reply that may or may not have been meant as approval."""
        return [_confirmation(find_target(self.memory, call, [State.WAITING], guess=True).piece, call)]

    def reject(self, call: Call) -> list[Reply]:
        piece = find_target(self.memory, call, OPEN, guess=False, numbered=True).piece
        if piece.state not in OPEN:
            return [Reply(self._refusal(piece), piece=piece.id)]
        if live := self.memory.releases.last_sent(piece, BLOG):
            title = self.memory.pieces.version(piece, live.version).title
            self.memory.pieces.move(piece, State.PUBLISHED, version=live.version, title=title, feedback=[])
            return [Reply(f"Rejected the redraft. #{piece.id} stays as it was published.", piece=piece.id)]
        self.memory.pieces.move(piece, State.REJECTED, feedback=[])
        return [Reply(f"Rejected {piece.label}. `/retry #{piece.id}` brings it back.", piece=piece.id)]

    def _refusal(self, piece: Piece) -> str:
        if piece.state in (State.RELEASING, State.PUBLISHED) or piece.paused_in == State.RELEASING:
            return f"{piece.label} is already approved, and goes out only once."
        if piece.state not in OPEN:
            return f"{piece.label} was {piece.state}; `/retry #{piece.id}` brings it back."
        if piece.state in WRITING or not piece.version:
            return f"{piece.label} is not ready. Approve it once you have seen the finished draft."
        if piece.feedback:
            return f"Your feedback on {piece.label} has not been applied. Say **retry**, or /cancel it and approve."
        return ""


def _confirmation(piece: Piece, call: Call) -> Reply:
    yes = Button("Publish", f"/approve #{piece.id}.{piece.version}{' anyway' * ('anyway' in call.argument)}", ["yes"])
    how = (
        "A recording can be misheard, so press or type **yes**." if call.message.spoken else "Answer **yes** or **no**."
    )
    buttons = [yes, Button("Not yet", "/hold", ["no"])]
    return Reply(f"Publish {piece.label}? {how}", "question", piece=piece.id, version=piece.version, buttons=buttons)
