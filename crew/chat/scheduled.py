"""A wish to stop a post may have been misread, or never read. So where nothing was done, the owner sees what stands."""

from datetime import datetime, timedelta

from crew.actions.situation import Situation
from crew.text.times import spoken
from memory.messages import Reply, button

SOON = timedelta(days=2)


def still_scheduled(situation: Situation, *, was_read: bool) -> list[Reply]:
    """After a message that `was_read`, only the piece that is being talked about, or one that is soon due."""
    pieces, now, replies = {piece.id: piece for piece in situation.pieces}, situation.now, []
    for send in situation.sends:
        if send.state != "approved" or not (send.is_the_piece and send.is_public) or send.part > 1:
            continue
        due, piece = datetime.fromtimestamp(send.due_at, now.tzinfo), pieces.get(send.piece or 0)
        if piece and due > now and (not was_read or piece == situation.focus or due - now < SOON):
            hold = button("Hold it", "unschedule", piece=piece.id, with_languages=True)
            replies.append(Reply(f"{piece.label} still goes out on {spoken(due)}.", "notice", buttons=[hold]))
    return replies
