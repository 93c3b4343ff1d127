"""What agents can do. A tool runs only for an agent whose roster entry lists it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from crew.roster import Agent, Roster
from integrations.errors import MastheadError
from memory.messages import Message
from memory.records import Excerpt

WHOLE_CHARACTERS = 12_000


def _without_titles(schema: dict[str, Any]) -> None:
    """They repeat the names, and would be sent with every call."""
    for field_schema in schema["properties"].values():
        field_schema.pop("title", None)


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra=_without_titles)

    @classmethod
    def model_json_schema(cls, *arguments: Any, **options: Any) -> dict[str, Any]:
        """crewai asks for it three times a turn, and alters what it gets."""
        return dict(json.loads(_schema(cls, *arguments, **options)))


@lru_cache(maxsize=200)
def _schema(model: type[Arguments], *arguments: Any, **options: Any) -> str:
    return json.dumps(super(Arguments, model).model_json_schema(*arguments, **options))


@dataclass
class Use:
    """One turn's use of tools."""

    agent: Agent
    message: Message
    # In a recipe, its own text. The message there may also hold what a page or a note said.
    recipe_text: str | None = None
    read: list[Excerpt] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # What the model has seen that must not go into a web search, beside the private excerpts in `read`.
    private: list[str] = field(default_factory=list)
    # The notes behind the earlier replies that the model was shown.
    notes_recalled: list[str] = field(default_factory=list)
    # For each file that was read whole, the mark of the version that was read.
    versions_read: dict[str, str] = field(default_factory=dict)

    @property
    def from_owner(self) -> bool:
        return self.recipe_text is None

    @property
    def owners_words(self) -> str:
        return self.message.said if self.recipe_text is None else self.recipe_text

    @property
    def notes(self) -> list[str]:
        """The places of the private material that was read."""
        places = [excerpt.place for excerpt in self.read if excerpt.kind == "note"]
        return list(dict.fromkeys([*places, *self.notes_recalled]))

    def has_read(self, excerpts: list[Excerpt], whole: str = "") -> str:
        """Records excerpts, and returns them for the model. `whole` is the text that they were chosen from."""
        self.read += [replace(excerpt, number=n) for n, excerpt in enumerate(excerpts, len(self.read) + 1)]
        if whole and len(whole) <= WHOLE_CHARACTERS:
            return f"# {excerpts[0].title}\n\n{whole}" if excerpts else whole
        lines = [f"{e.title} ({e.place}): {e.text}" if e.kind == "web" else f"{e.title}: {e.text}" for e in excerpts]
        return "\n".join(lines + (["(These are the parts nearest the question.)"] if whole else []))


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[[Use, Any], str]
    # Its result reads well as it is. A small model would only retell it, and add to it.
    is_an_answer: bool = False
    # False for one that only a recipe's step can use.
    in_chat: bool = True
    # What has to be set up before it can run.
    lacks: str = ""


class RunCommand(Exception):
    """Ends the agent's turn. Code then does the thing, and reports what was really done."""

    def __init__(self, name: str, argument: str = "", piece: int | None = None) -> None:
        self.name, self.argument, self.piece = name, argument, piece


class NotGranted(MastheadError):
    pass


def check_grant(roster: Roster, agent: str, tool: str) -> None:
    holder = roster.find(agent)
    if holder is None or tool not in holder.tools:
        raise NotGranted(f"{agent} does not have the tool {tool}; add it to its tools in agents.yaml.")
