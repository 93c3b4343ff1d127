"""What an action is: its arguments, its effect, who may use it, and what it does."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic.json_schema import SkipJsonSchema

from crew.actions.situation import Situation
from crew.team.roster import Agent
from crew.team.staff import Job
from crew.text.language import quote_from
from integrations.errors import InputError
from memory import Memory
from memory.messages import Message, Order, Origin, Reply
from memory.records import OUTSIDE, Excerpt, Piece, State

NOTHING_CHANGED = "_Nothing was changed._"
WHOLE_CHARACTERS = 12_000
# The duties with which the desk's own actions come.
ANYONE = ("*",)
COORDINATOR = ("coordinate",)
WRITERS = ("coordinate", "write", "edit", "publish")
PUBLISHERS = (*WRITERS, "promote")

T = TypeVar("T")
# Set by code, as on a button. A model is not shown it.
Hidden = Annotated[T, SkipJsonSchema()]


def _items(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    items = (item.strip(" \"'“”‘’").lstrip("#").rstrip(".") for item in value.replace(" and ", ",").split(","))
    return [item for item in items if item]


# A list that a form may give as "a, b and c".
Listed = Annotated[list[T], BeforeValidator(_items)]


class Effect(Enum):
    LOOKS = auto()
    STOPS = auto()
    UNDOABLE = auto()
    # It only puts a question to the owner.
    PROPOSES = auto()
    # Code asks first, unless the owner was exact. A model may read their answer.
    FINAL = auto()
    # It publishes, erases or deletes. The answer must be exact too.
    IRREVERSIBLE = auto()


@dataclass(frozen=True)
class Command:
    """A slash command. Its forms say what may follow the name: see crew/text/forms.py."""

    name: str
    # Shown by /help, if there is any.
    help: str = ""
    forms: tuple[str, ...] = ("",)


@dataclass
class Seen:
    """What a model or a recipe has been shown so far."""

    # The only words that may go to the web although private text has them too.
    owners_words: str = ""
    read: list[Excerpt] = field(default_factory=list)
    # What must not go into a web search, beside the private excerpts in `read`.
    private: list[str] = field(default_factory=list)
    # For each file that was read whole, the mark of the version that was read.
    versions_read: dict[str, str] = field(default_factory=dict)
    # The places of the notes behind any draft or earlier reply that was shown.
    notes_behind: list[str] = field(default_factory=list)
    # Posts and notes of which only the titles were shown.
    listed: list[Excerpt] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        places = [excerpt.place for excerpt in self.read if excerpt.kind == "note"]
        return list(dict.fromkeys([*places, *self.notes_behind]))

    @property
    def has_outside_material(self) -> bool:
        return any(excerpt.place.startswith(OUTSIDE) for excerpt in self.read)

    def add(self, excerpts: list[Excerpt], whole: str = "") -> str:
        """Records excerpts, and returns them for the model. `whole` is the text that they were chosen from."""
        self.read += [replace(excerpt, number=n) for n, excerpt in enumerate(excerpts, len(self.read) + 1)]
        if whole and len(whole) <= WHOLE_CHARACTERS:
            return f"# {excerpts[0].title}\n\n{whole}" if excerpts else whole
        lines = [f"{e.title} ({e.place}): {e.text}" if e.is_public else f"{e.title}: {e.text}" for e in excerpts]
        return "\n".join(lines + (["(These are the parts nearest the question.)"] if whole else []))


@dataclass(frozen=True)
class Call:
    """Who wants an action, and in answer to what."""

    message: Message
    origin: Origin
    # None if no agent has a hand in it.
    job: Job | None = None
    # The owner picked that agent with @name.
    addressed: bool = False
    recipe: str = ""
    seen: Seen = field(default_factory=Seen)
    # They are posted last, so that a yes is plainly theirs.
    questions: list[Reply] = field(default_factory=list)
    # The pieces to show once all else is done, since a later action may change them again.
    to_show: list[int] = field(default_factory=list)
    # What has been done for this message, also before a crash.
    done: list[Order] = field(default_factory=list)
    # What agents said to the owner before they handed it over.
    answers: list[str] = field(default_factory=list)

    @property
    def agent(self) -> Agent | None:
        return self.job.agent if self.job else None

    def owners_own(self, text: str) -> str:
        """The text as the owner gave it, or nothing if a model made it up."""
        return text.strip() if self.agent is None else quote_from(self.message.text, text)


class Ask(Exception):
    """Ends an action with a question for the owner, and undoes whatever it had begun."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class Misread(InputError):
    """A mistake of the model's, which it can put right. It would mean nothing to the owner."""


# Text is material for whoever asked. Replies go to the owner.
Result = str | list[Reply]


class Action(BaseModel):
    """A subclass's fields are its arguments, and its docstring is what a large model reads of it."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    name: ClassVar[str]
    effect: ClassVar[Effect]
    # An agent may use it in chat if it has one of these duties, and anywhere if its `tools` has this name.
    duties: ClassVar[tuple[str, ...]] = ()
    tool: ClassVar[str] = ""
    in_recipes: ClassVar[bool] = False
    in_chat: ClassVar[bool] = True
    # One of Masthead's own chores, which any recipe may run. No change to the roster can stop it.
    is_upkeep: ClassVar[bool] = False
    commands: ClassVar[tuple[Command, ...]] = ()
    # It calls a model or the network, so it cannot run within a transaction.
    slow: ClassVar[bool] = False
    # What it returns is raw material, which a model turns into an answer.
    reads: ClassVar[bool] = False
    # The JSON schema that a model is shown, if it is not that of the fields.
    parameters: ClassVar[dict[str, Any] | None] = None
    # The states of the pieces that it can be about.
    states: ClassVar[tuple[State, ...]] = ()
    # For a small model: its line on the menu, the arguments that it is asked for, and in what words.
    # Without a line, a service's tool is listed by its description. An empty one keeps it off the menu.
    menu: ClassVar[str | None] = None
    asks: ClassVar[dict[str, str]] = {}

    def run(self, services: Any, call: Call) -> Result:
        raise NotImplementedError

    def confirmation(self, services: Any, call: Call) -> list[Reply] | None:
        """For a final action: the question that states exactly what would happen. None if nothing final would."""
        return [Reply("Only you can do that, with its button or command.")]

    @property
    def effect_as_given(self) -> Effect:
        """With these arguments."""
        return self.effect

    def still_applies(self, memory: Memory) -> bool:
        """For an action on a question's button. If it does not, the question is no longer open."""
        return True

    @classmethod
    def candidates(cls, situation: Situation) -> list[Piece]:
        """The pieces that it could be about now."""
        return [piece for piece in situation.pieces if piece.state in cls.states]

    @classmethod
    def is_possible(cls, situation: Situation) -> bool:
        return not cls.states or bool(cls.candidates(situation))

    def put_right(self, said: str) -> "Action":
        """What the owner's words ask for, if a small model has chosen this action and they do not bear it out."""
        return self

    def order(self, **changes: Any) -> Order:
        return Order(self.name, self.model_dump(mode="json", exclude_defaults=True) | changes)
