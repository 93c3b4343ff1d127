"""Other wordings to pick from. Nothing changes until the owner picks one."""

from typing import Any

from pydantic import BaseModel, Field

from crew.actions.action import WRITERS, Action, Call, Effect, Result
from crew.actions.desk import Desk
from crew.actions.revising import queue_feedback
from crew.actions.targets import PieceAction, editable
from crew.checking.sentences import plain
from crew.editorial.patches import numbered
from crew.publishing.rendering import for_readers
from crew.team.staff import Job, tokens_for
from crew.text.language import word_count
from integrations.errors import InputError
from integrations.models.interface import OFF_SCHEMA, ModelError
from memory.messages import Reply, button
from memory.records import State
from memory.work import Feedback

MOST_OPTIONS = 5
DRAFTED = (State.WAITING, State.PUBLISHED)


class Options(BaseModel):
    paragraph: int = Field(description="The number of the one that they would replace, or 0 for the title.")
    options: list[str] = Field(json_schema_extra={"minItems": 1, "maxItems": MOST_OPTIONS})


class OfferOptions(PieceAction):
    """Have the writer offer other openings, endings, titles or wordings of a paragraph, to pick from."""

    name, effect, duties, states, slow = "offer_options", Effect.LOOKS, WRITERS, DRAFTED, True
    menu = "wants a few alternatives for the title, opening or a paragraph to choose from"

    feedback: str = Field("", description="What they want options for, in their words.")

    def run(self, desk: Desk, call: Call) -> Result:
        piece = editable(self.target(desk.memory, call).piece)
        desk.screening.screen(piece)
        if (piece := desk.memory.pieces[piece.id]).state not in DRAFTED:
            raise InputError(f"{piece.label} is {piece.standing}; ask again once it is shown.")
        version = desk.screening.cleaned(piece, desk.memory.pieces.version(piece))
        paragraphs, excerpts = numbered(plain(version.body)), desk.memory.pieces.excerpts(piece)
        writer = Job(desk.roster.writer_called(piece.writer), "options", piece.id, "writer", language=piece.language)
        wish = self.feedback or call.message.text
        wish += f"\n(Change only this passage of its paragraph: “{call.message.quote}”)" * bool(call.message.quote)
        task = desk.staff.prompts("options", title=version.title, paragraphs=paragraphs, wish=wish)
        room = tokens_for(MOST_OPTIONS * max(word_count(text) for _, text in paragraphs))
        answer = desk.staff.ask_for(Options, writer, task, min(room, 2000))
        options = [text for option in answer.options[:MOST_OPTIONS] if (text := for_readers(option, excerpts).strip())]
        if not options or not 0 <= answer.paragraph <= len(paragraphs):
            raise ModelError(OFF_SCHEMA)
        this: dict[str, Any] = {"piece": piece.id, "version": piece.version, "paragraph": answer.paragraph}
        buttons = [button(str(n), "take_option", str(n), text=text, **this) for n, text in enumerate(options, 1)]
        lines = [f"**{number}.** {text}" for number, text in enumerate(options, 1)]
        ask = "Answer with a number, and that one is put in and checked. Until then the draft stays as it is."
        return [Reply("\n\n".join([*lines, ask]), "question", piece.writer, piece.id, piece.version, buttons)]


class TakeOption(PieceAction):
    name, effect, states = "take_option", Effect.UNDOABLE, DRAFTED

    paragraph: int
    text: str

    def run(self, desk: Desk, call: Call) -> Result:
        target = self.target(desk.memory, call)
        if target.version != target.piece.version:
            raise InputError(f"{target.piece.label} has changed since those were offered; ask for new ones.")
        patch = f'<p n="{self.paragraph}">{self.text}</p>' if self.paragraph else f"<title>{self.text}</title>"
        return queue_feedback(Feedback("option", patch), target, f"Putting that into {target.piece.label}.", desk, call)


ACTIONS: list[type[Action]] = [OfferOptions, TakeOption]
