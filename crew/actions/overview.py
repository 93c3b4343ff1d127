"""Actions that only tell how things stand."""

from collections import Counter

from crew.actions.action import ANYONE, COORDINATOR, PUBLISHERS, WRITERS, Action, Call, Command, Effect, Result
from crew.actions.desk import Desk
from crew.actions.targets import (
    CHANGEABLE,
    PieceAction,
    PieceNumber,
    numbered_piece,
    numbered_version,
)
from crew.checking.sentences import sentences
from crew.editorial.angles import present_angles
from crew.editorial.presentation import for_a_model, present
from crew.text.language import plural
from integrations.errors import InputError
from memory.records import OPEN, WRITING, Piece, State

DEAREST_PIECES = 10


class ListDrafts(Action):
    """List the open drafts."""

    name = tool = "list_drafts"
    effect, duties, in_recipes = Effect.LOOKS, WRITERS, True
    commands = (Command("drafts", "list the open drafts"),)
    menu = "asks which drafts are open or waiting"

    def run(self, desk: Desk, call: Call) -> Result:
        lines = []
        for piece in desk.memory.pieces.in_state(*OPEN):
            state = str(piece.state) if piece.state in WRITING else piece.standing
            if piece.state == State.WAITING:
                problems = desk.memory.pieces.version(piece).problems
                state = f"version {piece.version} waits for you"
                if (held := desk.memory.releases.on_the_blog(piece.id)) and held.is_public:
                    state += " (another is on the blog)"
                elif held:
                    state = f"hidden on the blog, unless you approve version {piece.version}"
                state += f", with {plural(len(problems), 'problem')}" if problems else ""
            lines.append(f"- {piece.label}: {state}")
        return "\n".join(lines) or "There are no open drafts."


class ShowDraft(PieceAction):
    """Show a piece to the owner, who asked to see it."""

    name = tool = "show_draft"
    effect, duties, in_recipes, states = Effect.LOOKS, PUBLISHERS, True, (*CHANGEABLE, State.RELEASING)
    commands = (Command("show", "show a draft again, as in /show 3", ("[{piece}]",)),)
    menu = "wants to see a draft"

    def run(self, desk: Desk, call: Call) -> Result:
        piece = self.target(desk.memory, call, *OPEN).piece
        if piece.state == State.CHOOSING:
            return [present_angles(piece, piece.brief.angles, desk.memory.pieces.excerpts(piece))]
        if not piece.version:
            raise InputError(f"{piece.label} has no draft yet; it is {piece.standing}.")
        return [present(desk.memory, piece)]


class ReadPiece(Action):
    """Read any piece yourself: its text, findings, versions and sources, and what the owner first said."""

    name, effect, duties = "read_piece", Effect.LOOKS, ANYONE

    piece: PieceNumber
    version: int | None = None

    def run(self, desk: Desk, call: Call) -> Result:
        piece = desk.screening.screened(numbered_piece(desk.memory, self.piece).id)
        version = None
        if self.version and self.version != piece.version and _may_tell_a_secret(piece, self.version, desk):
            raise InputError(
                f"That version of {piece.label} may tell something private, so no model reads it. "
                "The desk shows you every version."
            )
        if piece.version:
            version = desk.screening.cleaned(piece, numbered_version(desk.memory, piece, self.version or piece.version))
        text = desk.library.without_withheld_names(for_a_model(desk.memory, piece, version, with_sources=True))
        if version and desk.memory.pieces.withheld_excerpts(piece, version.number):
            text += "\n\nWhat came from a note that is now withheld is left out of this, so it may be incomplete."
        call.seen.private.append(text)
        call.seen.notes_behind += desk.memory.pieces.notes_of(piece)
        return text


class ShowCost(Action):
    """What has been spent on models: today, in all, and in the last week by day, agent and piece."""

    name, effect, duties = "show_cost", Effect.LOOKS, COORDINATOR
    commands = (Command("cost", "what has been spent"),)
    menu = "asks what has been spent"

    def run(self, desk: Desk, call: Call) -> Result:
        trace, budget = desk.memory.trace, desk.budget
        by_day = {}
        for days_ago in range(7):
            start, end = budget.midnight(days_ago), budget.midnight(days_ago - 1)
            by_day[f"{start:%a %d %b}"] = trace.cost_since(start.timestamp(), until=end.timestamp())
        week = budget.midnight(6).timestamp()
        dearest = Counter(trace.costs_by("piece", week)).most_common(DEAREST_PIECES)
        by_piece = {desk.memory.pieces[piece].label: cost for piece, cost in dearest}
        parts = [f"Today: ${budget.spent_today():.3f} of ${budget.per_day:.2f}. In all: ${trace.cost_since(0):.3f}."]
        for name, costs in (("day", by_day), ("agent", trace.costs_by("agent", week)), ("piece", by_piece)):
            if lines := [f"- {label}: ${cost:.3f}" for label, cost in costs.items() if cost > 1e-9]:
                parts.append("\n".join([f"**The last week by {name}**", "", *lines]))
        return "\n\n".join(parts)


def _may_tell_a_secret(piece: Piece, number: int, desk: Desk) -> bool:
    """What the owner has had taken out is still in the piece's other versions."""
    version, knowledge = numbered_version(desk.memory, piece, number), desk.corrections.knowledge
    told = [version.title, *(sentence.text for sentence in sentences(version.body))]
    return piece.has_confidences or any(map(knowledge.may_tell_a_secret, told))


ACTIONS: list[type[Action]] = [ListDrafts, ShowDraft, ReadPiece, ShowCost]
