"""A wish to stop a post may have been misread, or never read. So where nothing was done, the owner sees what stands."""

from datetime import datetime, timedelta

from crew.actions.situation import Situation
from crew.text.times import spoken
from memory.messages import Reply, button
from memory.records import Piece

SOON = timedelta(days=2)


def scheduled_pieces(situation: Situation) -> list[tuple[Piece, datetime]]:
    pieces, now, found = {piece.id: piece for piece in situation.pieces}, situation.now, []
    for send in situation.sends:
        if send.state == "approved" and send.is_the_piece and send.is_public and send.part <= 1:
            due = datetime.fromtimestamp(send.due_at, now.tzinfo)
            found += [(pieces[send.piece], due)] if send.piece in pieces and due > now else []
    return found


def still_scheduled(situation: Situation, *, was_read: bool) -> list[Reply]:
    """After a message that `was_read`, only the piece that is being talked about, or one that is soon due."""
    return [
        goes_out(piece, due)
        for piece, due in scheduled_pieces(situation)
        if not was_read or piece == situation.focus or due - situation.now < SOON
    ]


def goes_out(piece: Piece, due: datetime) -> Reply:
    hold = button("Hold it", "unschedule", piece=piece.id, with_languages=True)
    return Reply(f"{piece.label} still goes out on {spoken(due)}.", "notice", buttons=[hold])
