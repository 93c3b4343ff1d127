"""What must not be published is kept from the writer, and from every later chat, search and recipe."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, Field

from crew.editorial.dictation.sorting import tells_something
from crew.research.labels import OPENING_LABEL
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, quote_from, shorten
from memory.conversation import Conversation
from memory.messages import OFF_THE_RECORD, Message
from memory.pieces import NO_END
from memory.records import UNTITLED
from memory.work import Brief

# As many as can go into one piece.
MESSAGES_LOOKED_BACK = 60
LONGEST_READ = 100_000


class Confidences(BaseModel):
    never_to_be_published: list[str] = Field(json_schema_extra={"maxItems": 20})


def confidences_in(others_words: str, staff: Staff, job: Job) -> list[str]:
    """Of a forward, or the other speakers of a transcript. A small model finds some where there are none."""
    if not (others_words and staff.profile(job).sorts_reliably):
        return []
    parts = (others_words[start : start + LONGEST_READ] for start in range(0, len(others_words), LONGEST_READ))
    answers = (staff.ask_for(Confidences, job, staff.prompts("confidences", text=part), 1500) for part in parts)
    return as_said([quote for answer in answers for quote in answer.never_to_be_published], others_words)


def with_remarks(brief: Brief, remarks: Sequence[str]) -> Brief:
    return replace(brief, asides=[*brief.asides, *remarks], off_the_record=[*brief.off_the_record, *remarks])


def with_no_telltales(brief: Brief, title: str) -> tuple[Brief, str]:
    """The brief, and a working title in place of `title`. The model named the piece after reading everything."""
    told = " ".join([brief.subject, *brief.points, *brief.instructions])
    private = content_roots(" ".join(brief.off_the_record)) - content_roots(told)

    def is_safe(text: str) -> bool:
        return bool(text) and not private & content_roots(text)

    queries = list(filter(is_safe, brief.queries))
    brief = replace(brief, title=brief.title if is_safe(brief.title) else "", queries=queries)
    return brief, next(filter(is_safe, [brief.title, title, shorten(told, 50)]), UNTITLED)


def take_off_the_record(remarks: Sequence[str], chat: str, conversation: Conversation) -> None:
    if not remarks:
        return
    for message in conversation.said_before(Message(chat, id=NO_END), MESSAGES_LOOKED_BACK):
        if quoted := as_said(remarks, message.said):
            conversation.take_off_the_record(message, quoted)


def told_before(said: str, conversation: Conversation) -> list[str]:
    """What is off the record already, as in the message that an idea was kept from.

    Not a sign such as "Off the record, …", which the sorter needs in order to see how far the confidence goes.
    """
    remarks = (remark for message in conversation.with_confidences() for remark in message.off_the_record)
    found = (remark for remark in dict.fromkeys(remarks) if remark in said)
    return [remark for remark in found if tells_something(remark) and not OPENING_LABEL.match(remark)]


def without(remarks: Sequence[str], text: str, in_their_place: str = OFF_THE_RECORD) -> str:
    for remark in as_said(remarks, text):
        text = text.replace(remark, in_their_place)
    return text


def as_said(remarks: Sequence[str], said: str) -> list[str]:
    """A model joins lines and mends punctuation, so a remark is found by its words."""
    return list(filter(None, (quote_from(said, remark) for remark in remarks)))
