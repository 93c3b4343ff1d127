"""One agent answers a message or a recipe's prompt, with its tools."""

import re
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
from memory.messages import Reply
from memory.trace import Entry

# A turn carries this much of the past, so that it costs the same after a year.
HISTORY_EXCHANGES = 3
HISTORY_CHARACTERS = 700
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

    def answer(self, job: Job, use: Use, *, may_hand_over: bool = False) -> Reply:
        """May instead raise HandOver, or a tool's RunCommand."""
        from crew.crewai_runner import Function

        agent, message = job.agent, use.message
        functions = {
            name: Function(tool.description, tool.arguments, partial(self._offer_tool, tool, use, job))
            for name, tool in self.tools.items()
            if name in agent.tools and tool.in_chat and not tool.lacks
        }
        colleagues = [other for other in self.roster.current().agents if may_hand_over and other.name != agent.name]
        if colleagues:
            functions["hand_over"] = Function("Pass it to a colleague.", Colleague, partial(_hand_over, colleagues))
        if functions and self.staff.model(job).small:
            # Shown tools, a small model calls one, so plain talk has to be one of them.
            functions = {"reply": Function("Greet, thank, answer or ask the owner.", Answer, _reply), **functions}
        guidance = prompt("chat", colleagues=colleagues, facts=self.staff.knowledge.facts_about(message.said))
        task = Prompt(prompt("message", message=message, known=self._looked_up(job, use)).text, guidance.version)
        history = self._history(use)
        try:
            text = self.staff.ask(job, task, ANSWER_TOKENS, history=history, tools=functions, guidance=guidance.text)
        except _Answered as answered:
            text = str(answered)
        text = _without_made_up_links(text, " ".join([task.text, *use.results]))
        places = dict.fromkeys(f"<{e.place}>" if e.kind == "web" else e.place for e in use.read)
        read = [f"Read: {', '.join(places)}"] if places else []
        return Reply("\n\n".join([text, *dict.fromkeys(use.failures), *read]), agent=agent.name)

    def use_tool(self, name: str, use: Use, values: dict[str, Any], job: Job) -> str:
        """Every run of a tool comes through here, so this is where its grant is checked."""
        tool = self.tools[name]
        check_grant(self.roster.current(), use.agent.name, name)
        if tool.lacks:
            raise MastheadError(f"{name} needs {tool.lacks}.")
        self.memory.trace.add(Entry(None, job.stage, use.agent.name, self.staff.redact(f"{name}: {values}")))
        use.results.append(tool.run(use, tool.arguments(**values)))
        return use.results[-1]

    def _offer_tool(self, tool: Tool, use: Use, job: Job, values: dict[str, Any]) -> str:
        try:
            result = self.use_tool(tool.name, use, values, job) or "Nothing found."
        except MastheadError as error:
            # The owner hears of it from code, in case the model glosses over it.
            use.failures.append(str(error))
            return f"Failed: {error}"
        if tool.is_an_answer and self.staff.model(job).small:
            raise _Answered(result)
        return result

    def _looked_up(self, job: Job, use: Use) -> list[str]:
        """A small model lists posts and drafts from its imagination, so it is shown the real ones first."""
        if not self.staff.model(job).small or not re.search(
            r"(?i)post|blog|draft|piece|article|site", use.message.text
        ):
            return []
        lists = (name for name in use.agent.tools if name in ("list_posts", "list_drafts"))
        return [f"{name}: {self.use_tool(name, use, {}, job)}" for name in lists]

    def _history(self, use: Use) -> list[tuple[str, str]]:
        """The newest exchange gets most of the room, since a follow-up is nearly always about it."""
        history, room = [], HISTORY_CHARACTERS
        exchanges = self.memory.conversation.history(use.message, HISTORY_EXCHANGES) if use.from_owner else []
        for said, answer in reversed(exchanges):
            history.append((shorten(said, room // 4), shorten(answer, room // 2)))
            room -= len("".join(history[-1]))
            if room < 120:
                break
        return history[::-1]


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
