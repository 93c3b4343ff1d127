"""What the owner says must not be published is also kept from every later chat, search and recipe."""

from collections.abc import Sequence

from crew.text.language import quote_from
from memory.conversation import Conversation
from memory.messages import OFF_THE_RECORD, Message
from memory.pieces import NO_END
from memory.records import Piece

# As many as can go into one piece.
MESSAGES_LOOKED_BACK = 60


def take_off_the_record(remarks: Sequence[str], piece: Piece, conversation: Conversation) -> None:
    if not remarks:
        return
    for message in conversation.said_before(Message(piece.chat, id=NO_END), MESSAGES_LOOKED_BACK):
        if quoted := _as_said(remarks, message.said):
            conversation.take_off_the_record(message, quoted)


def said_on_the_record(piece: Piece) -> str:
    said = piece.said
    for remark in _as_said(piece.brief.off_the_record, said):
        said = said.replace(remark, OFF_THE_RECORD)
    return said


def _as_said(remarks: Sequence[str], said: str) -> list[str]:
    """Sorting joins the lines of a sentence, so a remark is found by its words."""
    return list(filter(None, (quote_from(said, remark) for remark in remarks)))
