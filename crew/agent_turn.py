"""One agent answers a chat message, with its tools."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

from crew.editorial.specifics import MARKDOWN_LINK
from crew.language import URL, shorten
from crew.prompting import Prompt, prompt
from crew.roster import Agent, RosterFile
from crew.staff import Job, Staff
from crew.tools import Arguments, Tool, Use, check_grant
from integrations.errors import MastheadError
from memory import Memory
from memory.messages import Message, Reply
from memory.trace import Entry

# A turn carries this much of the past, so that it costs the same after a year.
HISTORY_EXCHANGES = 3
HISTORY_CHARACTERS = 280
ANSWER_TOKENS = 800


class HandOver(Exception):
    def __init__(self, agent: Agent) -> None:
        self.agent = agent


class _Answered(Exception):
    pass


class Colleague(Arguments):
    agent: str


class Answer(Arguments):
    text: str


@dataclass(frozen=True)
class AgentTurns:
    memory: Memory
    roster: RosterFile
    staff: Staff
    tools: Mapping[str, Tool]

    def answer(self, agent: Agent, message: Message, *, may_hand_over: bool) -> Reply:
        """May instead raise HandOver, or a tool's RunCommand."""
        from crew.crewai_runner import Function

        job, use = Job(agent, "chat"), Use(agent, message)
        results: list[str] = []
        failures: list[str] = []
        functions = {
            name: Function(tool.description, tool.arguments, partial(self._run, tool, use, results, failures))
            for name, tool in self.tools.items()
            if name in agent.tools
        }
        colleagues = [other for other in self.roster.current().agents if may_hand_over and other.name != agent.name]
        if colleagues:
            functions["hand_over"] = Function(
                "Give the request to a colleague.", Colleague, partial(_hand_over, colleagues)
            )
        if functions and self.staff.model(job).small:
            # Shown tools, a small model calls one, so plain talk has to be one of them.
            functions = {
                "reply": Function("Greet, thank, answer or ask the owner.", Answer, _reply),
                **functions,
            }
        guidance = prompt("chat", colleagues=colleagues)
        task = Prompt(prompt("message", message=message).text, guidance.version)
        history = [
            (shorten(said, HISTORY_CHARACTERS), shorten(answer, HISTORY_CHARACTERS))
            for said, answer in self.memory.conversation.history(message, HISTORY_EXCHANGES)
        ]
        try:
            text = self.staff.ask(job, task, ANSWER_TOKENS, history=history, tools=functions, guidance=guidance.text)
        except _Answered as answered:
            text = str(answered)
        text = _without_made_up_links(text, " ".join([task.text, *results]))
        places = dict.fromkeys(f"<{e.place}>" if e.kind == "web" else e.place for e in use.read)
        read = [f"Read: {', '.join(places)}"] if places else []
        return Reply("\n\n".join([text, *dict.fromkeys(failures), *read]), agent=agent.name)

    def _run(self, tool: Tool, use: Use, results: list[str], failures: list[str], values: dict[str, Any]) -> str:
        try:
            check_grant(self.roster.current(), use.agent.name, tool.name)
            self.memory.trace.add(Entry(None, "chat", use.agent.name, self.staff.redact(f"{tool.name}: {values}")))
            results.append(tool.run(use, tool.arguments(**values)))
        except MastheadError as error:
            # The owner hears of it from code, in case the model glosses over it.
            failures.append(str(error))
            return f"Failed: {error}"
        if tool.is_an_answer and self.staff.model(Job(use.agent, "chat")).small:
            raise _Answered(results[-1])
        return results[-1]


def _hand_over(colleagues: list[Agent], values: dict[str, Any]) -> str:
    for colleague in colleagues:
        if colleague.name == values["agent"].lower().lstrip("@"):
            raise HandOver(colleague)
    return f"There is no such colleague. Choose from: {', '.join(agent.name for agent in colleagues)}."


def _reply(values: dict[str, Any]) -> NoReturn:
    raise _Answered(values["text"])


def _without_made_up_links(text: str, seen: str) -> str:
    text = MARKDOWN_LINK.sub(lambda link: link[0] if link[2] in seen else link[1], text)
    return URL.sub(lambda url: url[0] if url[0] in seen else "(link removed)", text)
