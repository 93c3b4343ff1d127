"""Runs one turn of a crewai agent on our own models. crewai is slow to import, so only this file does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import crewai
from crewai.agents.agent_executor import AgentExecutor, AgentExecutorState
from crewai.events.event_listener import event_listener
from crewai.flow.flow import FlowState
from crewai.tools import BaseTool
from pydantic import BaseModel

from crew.roster import Agent
from integrations.models.interface import Completion, Turn

MAX_TOOL_ROUNDS = 4
Complete = Callable[[str, Sequence[Turn], Sequence[dict[str, Any]]], Completion]

event_listener.formatter.verbose = False


class _State(FlowState, AgentExecutorState):
    """Given a state that is no FlowState, crewai builds this very class for every turn: a fifth of the turn's CPU."""


AgentExecutor._initial_state_t = _State  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Function:
    description: str
    arguments: type[BaseModel]
    call: Callable[[dict[str, Any]], str]


class _Escape(BaseException):
    """Carries an exception out through crewai, which would otherwise swallow or retry it."""


class _Tool(BaseTool):
    call: Callable[[dict[str, Any]], str]

    def _run(self, **arguments: Any) -> str:
        try:
            return self.call(arguments)
        except Exception as error:
            raise _Escape from error


class _Llm(crewai.BaseLLM):
    complete: Complete
    opening: list[Turn]
    offered: list[dict[str, Any]] = []  # noqa: RUF012  (pydantic copies defaults)
    answers: list[Completion] = []  # noqa: RUF012

    def call(self, messages: Any, tools: Any = None, *_: Any, **__: Any) -> Any:
        system, _stand_in, *later = messages
        # crewai withdraws the tools for its last try, which would void Claude's replayed thinking.
        self.offered = tools or self.offered
        natives = {answer.tool_calls[0]["id"]: answer.native for answer in self.answers if answer.tool_calls}
        for turn in later:
            if turn.get("tool_calls"):
                turn["native"] = natives.get(turn["tool_calls"][0]["id"])
        try:
            self.answers.append(self.complete(system["content"], [*self.opening, *later], self.offered))
        except Exception as error:
            raise _Escape from error
        # The text is read from `answers`: crewai would cut it at phrases such as "Final Answer:".
        return (tools and self.answers[-1].tool_calls) or "Final Answer: done"

    def supports_function_calling(self) -> bool:
        return True

    def get_context_window_size(self) -> int:
        # Never let crewai trim. Whether a request fits is checked before each call.
        return 10_000_000

    def get_input_tokens_count(self, *_: Any, **__: Any) -> int:
        return 0


def run(agent: Agent, backstory: str, turns: Sequence[Turn], tools: Mapping[str, Function], complete: Complete) -> str:
    llm = _Llm(model=agent.name, complete=complete, opening=list(turns))
    member = crewai.Agent(
        role=_literal(agent.role),
        goal=_literal(agent.goal),
        backstory=_literal(backstory),
        llm=llm,
        tools=[
            _Tool(name=name, description=tool.description, args_schema=tool.arguments, call=tool.call)
            for name, tool in tools.items()
        ],
        max_iter=MAX_TOOL_ROUNDS,
        max_retry_limit=0,
        respect_context_window=False,
        use_better_compaction=False,
        cache=False,
    )
    try:
        # The real turns are put in by _Llm. Given them, crewai would rewrite their braces, and could
        # download the spreadsheets that they link to.
        member.kickoff("The conversation")
    except _Escape as escape:
        raise (escape.__cause__ or escape) from None
    return llm.answers[-1].text.strip()


def _literal(text: str) -> str:
    for placeholder in ("input", "tools", "tool_names"):
        text = text.replace(f"{{{placeholder}}}", f"({placeholder})")
    return text
