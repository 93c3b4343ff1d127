"""Runs one turn of a crewai agent on our own models. crewai is slow to import, so only this file does."""

import json
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import crew.team.crewai_import  # noqa: F401

# isort: split
import crewai
from crewai.events.event_listener import event_listener
from crewai.tools import BaseTool
from pydantic import BaseModel

from crew.team.roster import Agent
from integrations.models.interface import Completion, Turn

MAX_TOOL_ROUNDS = 5
# crewai would cut a real answer at phrases such as "Final Answer:", so it is given this one.
FINISHED = "Final Answer: done"

event_listener.formatter.verbose = False


class Tools(Protocol):
    @property
    def descriptions(self) -> Sequence[dict[str, Any]]: ...

    @property
    def was_refused(self) -> bool:
        """Whether a call of this round was."""

    def use(self, name: str, arguments: str) -> str:
        """`arguments` are JSON, as the model wrote them."""

    def needs_another_call(self) -> bool:
        """Asked after each round of tool calls: is there anything for the model to read or put right?"""


class _Escape(BaseException):
    """Carries an exception out through crewai, which would otherwise swallow or retry it."""


class _WhichCall(BaseModel):
    call_id: str


class _Dispatcher(BaseTool):
    """Stands for every tool. crewai would build each one's schema anew in every turn, at a millisecond apiece."""

    use: Callable[[str], str]

    def _run(self, call_id: str) -> str:
        try:
            return self.use(call_id)
        except Exception as error:
            raise _Escape from error


class _Llm(crewai.BaseLLM):
    answer: Callable[[list[Turn]], Any]

    def call(self, messages: Any, *_: Any, **__: Any) -> Any:
        try:
            return self.answer(messages)
        except Exception as error:
            raise _Escape from error

    def supports_function_calling(self) -> bool:
        return True

    def get_context_window_size(self) -> int:
        # Never let crewai trim. Whether a request fits is checked before each call.
        return 10_000_000

    def get_input_tokens_count(self, *_: Any, **__: Any) -> int:
        return 0


class _Conversation:
    """The real turns. Given them, crewai would rewrite their braces, and could download what they link to."""

    def __init__(
        self, turns: Sequence[Turn], tools: Tools, complete: Callable[[str, Sequence[Turn]], Completion]
    ) -> None:
        self._turns, self._tools, self._complete = list(turns), tools, complete
        self.answers: list[Completion] = []
        # Words beside a lookup only announce it. Those beside a refused call answer the owner, and may not come again.
        self.said_beside_a_refusal = ""

    def answer(self, messages: list[Turn]) -> Any:
        if self.answers and self._tools.was_refused:
            self.said_beside_a_refusal = self.answers[-1].text.strip() or self.said_beside_a_refusal
        if self.answers and not self._tools.needs_another_call():
            return FINISHED
        self.answers.append(answer := self._complete(messages[0]["content"], self._turns))
        if not answer.tool_calls or len(self.answers) > MAX_TOOL_ROUNDS:
            return FINISHED
        self._turns.append(
            {"role": "assistant", "content": answer.text, "tool_calls": answer.tool_calls, "native": answer.native}
        )
        return [
            call | {"function": {"name": "act", "arguments": json.dumps({"call_id": str(number)})}}
            for number, call in enumerate(answer.tool_calls)
        ]

    def use(self, call_id: str) -> str:
        call = self.answers[-1].tool_calls[int(call_id)]
        result = self._tools.use(call["function"]["name"], call["function"]["arguments"])
        self._turns.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        return "Done."


def run(
    agent: Agent,
    backstory: str,
    turns: Sequence[Turn],
    tools: Tools,
    complete: Callable[[str, Sequence[Turn]], Completion],
) -> str:
    conversation = _Conversation(turns, tools, complete)
    # With a limit on its use, crewai runs a tool's calls in their order and not side by side.
    dispatcher = _Dispatcher(
        name="act", description="Act.", args_schema=_WhichCall, use=conversation.use, max_usage_count=10_000
    )
    member = crewai.Agent(
        role=_literal(agent.role),
        goal=_literal(agent.goal),
        backstory=_literal(backstory),
        llm=_Llm(model=agent.name, answer=conversation.answer),
        tools=[dispatcher],
        max_iter=MAX_TOOL_ROUNDS + 2,
        max_retry_limit=0,
        respect_context_window=False,
        use_better_compaction=False,
        cache=False,
    )
    try:
        member.kickoff("The conversation")
    except _Escape as escape:
        raise (escape.__cause__ or escape) from None
    return conversation.answers[-1].text.strip() or conversation.said_beside_a_refusal


def _literal(text: str) -> str:
    for placeholder in ("input", "tools", "tool_names"):
        text = text.replace(f"{{{placeholder}}}", f"({placeholder})")
    return text
