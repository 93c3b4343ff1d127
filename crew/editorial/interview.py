"""Drawing the owner out before anything is written: one question at a time."""

from crew.team.staff import Job, Staff
from crew.text.language import URL, shorten
from memory.messages import Reply, button
from memory.records import Piece

WAYS_TO_END = ("write it", "write it up", "that's all", "done")


def next_question(piece: Piece, staff: Staff, job: Job) -> str:
    said = piece.said[-staff.profile(job).source_characters :]
    answer = staff.ask(job, staff.prompts("interview", brief=piece.brief, said=said), 200)
    question, mark, _ = URL.sub("", answer).partition("?")
    return shorten(question.strip('"“ ') + mark, 500)


def as_reply(question: str, piece: Piece) -> Reply:
    how = (
        ""
        if piece.brief.conversation
        else "\n\nType or speak your answers, and say **write it** when you have said enough."
    )
    return Reply(question + how, "question", buttons=[button("Write it", "write_now", *WAYS_TO_END, piece=piece.id)])
