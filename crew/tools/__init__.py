"""What agents can do. A tool runs only for an agent whose roster entry lists it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict

from crew.roster import Agent, Roster
from integrations.errors import MastheadError
from memory.messages import Message
from memory.records import Excerpt


def _without_titles(schema: dict[str, Any]) -> None:
    """They repeat the names, and would be sent with every call."""
    for field_schema in schema["properties"].values():
        field_schema.pop("title", None)


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra=_without_titles)


@dataclass
class Use:
    """One turn's use of tools."""

    agent: Agent
    message: Message
    # False in a recipe, whose prompts may hold what a page or a note said.
    from_owner: bool = True
    read: list[Excerpt] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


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
