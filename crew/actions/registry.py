"""Every action by name. Commands, help, a model's tools, recipe steps and the reference are all derived from it."""

import inspect
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from pydantic import ValidationError

from crew.actions.action import ANYONE, Action, Command, Misread
from crew.team.roster import Agent, Roster
from memory.messages import Order


class Registry:
    def __init__(self, actions: Iterable[type[Action]], lacks: Mapping[str, str]) -> None:
        """`lacks` says, for a tool that cannot run yet, what has to be set up."""
        self.actions = {action.name: action for action in actions}
        self._lacks = lacks

    @property
    def tools(self) -> list[str]:
        """The names that an agent's `tools` may hold."""
        return list(dict.fromkeys(action.tool for action in self.actions.values() if action.tool))

    @property
    def commands(self) -> dict[str, tuple[type[Action], Command]]:
        return {command.name: (action, command) for action in self.actions.values() for command in action.commands}

    def lacks(self, tool: str) -> str:
        return self._lacks.get(tool, "")

    def why_not(self, action: type[Action]) -> str:
        """Empty if nothing has to be set up for it."""
        lacks = self.lacks(action.tool)
        return lacks and f"{action.name} needs {lacks}."

    def build(self, order: Order) -> Action:
        if order.name not in self.actions:
            raise Misread(f"There is no action {order.name}.")
        try:
            return self.actions[order.name].model_validate(order.arguments)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].lower()}" for fault in error.errors())
            raise Misread(f"That does not fit {order.name} ({'; '.join(faults)}).") from None

    def offered(self, agent: Agent, roster: Roster, *, unattended: bool = False) -> list[type[Action]]:
        granted = (
            action for action in self.actions.values() if is_granted(action, agent, roster, unattended=unattended)
        )
        return [action for action in granted if action.in_chat and not self.lacks(action.tool)]


def is_granted(action: type[Action], agent: Agent, roster: Roster, *, unattended: bool) -> bool:
    if unattended:
        return action.in_recipes and action.tool in agent.tools
    if action.tool in agent.tools or action.duties == ANYONE:
        return True
    return any(roster.holds(agent, duty) for duty in action.duties)


@cache
def as_tool(action: type[Action]) -> dict[str, Any]:
    """In OpenAI's shape, and without what would only repeat the names with every call."""
    schema = action.model_json_schema()
    properties = {name: _lean(field) for name, field in schema["properties"].items()}
    parameters = {"type": "object", "properties": properties, "required": schema.get("required", [])}
    return {
        "type": "function",
        "function": {"name": action.name, "description": description(action), "parameters": parameters},
    }


def description(action: type[Action]) -> str:
    return " ".join(inspect.cleandoc(action.__doc__ or "").split())


def _lean(field: dict[str, Any]) -> dict[str, Any]:
    kinds = [kind for kind in field.get("anyOf", []) if kind != {"type": "null"}]
    lean = {key: value for key, value in field.items() if key not in ("title", "default", "anyOf")}
    return lean | (kinds[0] if len(kinds) == 1 else {"anyOf": kinds} if kinds else {})
