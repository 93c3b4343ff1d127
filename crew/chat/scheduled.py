"""What a message leaves of the schedule: the posts that still go out, and those that were held for a change."""

import time
from datetime import datetime, timedelta

from crew.actions.action import Call
from crew.actions.approving import Approve
from crew.actions.situation import Situation
from crew.publishing.approval import as_it_was_approved, asks_to_publish, channels_among
from crew.text.times import spoken
from memory import Memory
from memory.messages import Reply, button
from memory.records import WRITING, Piece, State
from memory.releases import BLOG

SOON = timedelta(days=2)


def scheduled_pieces(situation: Situation) -> list[tuple[Piece, datetime]]:
    pieces, now, found = {piece.id: piece for piece in situation.pieces}, situation.now, []
    for send in situation.sends:
        if send.state == "approved" and send.is_the_piece and send.is_public and send.part <= 1 and not send.tries:
            due = datetime.fromtimestamp(send.due_at, now.tzinfo)
            found += [(pieces[send.piece], due)] if send.piece in pieces else []
    return found


def still_scheduled(situation: Situation, *, was_read: bool) -> list[Reply]:
    """A wish to stop a post may have been misread, or never read. So where nothing was done, the owner is shown these.

    After a message that `was_read`, only the piece that is being talked about, or one that is soon due.
    """
    return [
        goes_out(piece, due)
        for piece, due in scheduled_pieces(situation)
        if not was_read or piece == situation.focus or due - situation.now < SOON
    ]


def goes_out(piece: Piece, due: datetime) -> Reply:
    hold = button("Hold it", "unschedule", piece=piece.id, with_languages=True)
    when = f"on {spoken(due)}" if due.timestamp() > time.time() else "now"
    return Reply(f"{piece.label} still goes out {when}.", "notice", buttons=[hold])


def how_it_stands(piece: Piece, situation: Situation, memory: Memory) -> str:
    if due := next((due for other, due in scheduled_pieces(situation) if other.id == piece.id), None):
        return f"{piece.label} goes out on {spoken(due)}."
    if piece.state != State.WAITING:
        return f"{piece.label} is {piece.standing}."
    if (held := memory.releases.on_the_blog(piece.id)) and held.is_public:
        return f"{piece.label} is on the blog as it was. Its changes wait for your approval."
    return f"{piece.label} is neither published nor scheduled. It waits for your approval."


def held_to_be_changed(before: Situation, memory: Memory, call: Call) -> list[Approve]:
    """To ask about each one's time and channels again, or the next "approve" would send it at once."""
    approvals = []
    for was, due in scheduled_pieces(before):
        piece = memory.pieces[was.id]
        is_changed = piece.state in WRITING or (piece.state == State.WAITING and piece.version != was.version)
        is_asked = piece.wish or any(asked.piece == piece.id and asks_to_publish(asked) for asked in call.questions)
        if is_changed and not is_asked and due.timestamp() > time.time():
            names = as_it_was_approved(piece, before.sends)
            offered = [BLOG, *channels_among(memory.releases.channels_offered(piece.id))]
            approvals.append(Approve(piece=piece.id, when=due.isoformat(), channels=[n for n in names if n in offered]))
    return approvals
