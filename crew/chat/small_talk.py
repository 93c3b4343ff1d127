"""A small model's answer to a message that asks for no action. How things stand is for code to say."""

from crew.actions.action import NOTHING_CHANGED, Call
from crew.actions.situation import Situation
from crew.chat.answers import without_made_up_links
from crew.chat.asking import clipped, one_of
from crew.chat.context import Context
from crew.chat.scheduled import how_it_stands, still_scheduled
from crew.checking.sentences import plain
from crew.team.staff import Job, Staff
from crew.text.language import shorten
from memory.messages import Reply
from memory.records import State

ANSWER_TOKENS = 400
MOST_TOLD = 5
ONLY_TALK = "I heard no request in that, so nothing was changed. If there was one, say it again on its own."


def only_talk(situation: Situation, context: Context, staff: Staff, call: Call, job: Job) -> list[Reply]:
    message, focus, stands = situation.message, situation.focus, still_scheduled(situation, was_read=True)
    # In answer to a mere remark, the model says that it has noted or done things.
    if message.spoken and "?" not in message.text:
        return [*stands, Reply(ONLY_TALK)]
    if situation.pieces and _asks_how_things_stand(message.text, staff, job):
        latest = sorted(situation.pieces, key=lambda piece: (piece == focus, piece.updated_at), reverse=True)
        lines = [f"- {how_it_stands(piece, situation, context.memory)}" for piece in latest[:MOST_TOLD]]
        return [Reply("\n".join([*lines, "", NOTHING_CHANGED]))]
    version, draft = context.version_in_focus(situation, call), ""
    if version and focus and focus.state != State.PUBLISHED:
        draft = shorten(f"{version.title}. {plain(version.body)}", staff.profile(job).source_characters)
    task = staff.prompts("talk", message=call.message, known=[], draft=draft, now=f"{situation.now:%A %d %B %Y}")
    answer = without_made_up_links(staff.ask(job, task, ANSWER_TOKENS), task.text)
    # Whatever it has said of the piece, the last word is code's.
    facts = [how_it_stands(focus, situation, context.memory)] if focus and not stands else []
    return [*stands, Reply("\n\n".join([answer, *facts, NOTHING_CHANGED]))]


def _asks_how_things_stand(text: str, staff: Staff, job: Job) -> bool:
    status, other = "the status of a post", "opinion or chat"
    task, examples = staff.prompts("instruction", sentence=clipped(text)), staff.prompts.examples("standing")
    return one_of(staff, [other, status], "asks_for", job, task, examples) == status
