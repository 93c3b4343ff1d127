"""One agent answers a message or a recipe's prompt, with its tools."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from crew.checking.checker import Checker
from crew.honesty import without_empty_promises, without_made_up_links, without_remarks
from crew.language import shorten
from crew.prompting import Prompt
from crew.research.library import Library
from crew.research.questions import NOT_FOUND, checked_answer, first_lookups
from crew.roster import Agent, RosterFile
from crew.routing.intent import LEAD_IN
from crew.staff import Job, Staff
from crew.tools import Arguments, Tool, Use, check_grant
from integrations.comments import without_comments
from integrations.errors import MastheadError
from memory import Memory
from memory.messages import Reply
from memory.trace import Entry

if TYPE_CHECKING:
    from crew.crewai_runner import Function

# A turn carries this much of the past, so that it costs the same after a year.
HISTORY_EXCHANGES = 3
HISTORY_CHARACTERS = 700
ANSWER_TOKENS = 800
LISTS = {"list_posts": "On the blog", "list_drafts": "Open drafts"}
ASKS_FOR_A_LIST = re.compile(
    rf"(?i){LEAD_IN}(list|show (me )?(my|all|the \w+s)|how many|which|(is |do I have )?any"
    r"|what(['’]s| is| are| have)? (on|waiting|open|I published|my))"
)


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
    checker: Checker
    tools: Mapping[str, Tool]
    library: Library

    def answer(self, job: Job, use: Use, *, may_hand_over: bool = False) -> Reply:
        """May instead raise HandOver, or a tool's RunCommand."""
        agent, message, small = job.agent, use.message, self.staff.model(job).small
        usable = {
            name: tool for name, tool in self.tools.items() if name in agent.tools and tool.in_chat and not tool.lacks
        }
        history, facts = self._history(use, small), self.staff.knowledge.facts_about(message.said)
        use.private += [*facts, *(answer for _, answer in history)]
        researches = use.from_owner and "research" in agent.duties
        lookups = first_lookups(use, usable) if researches else _listings(use, usable) if small else []
        known = [self._try_tool(name, use, values, job) for name, values in lookups]
        searched = researches and bool(lookups)
        if small and searched and not use.read:
            return _reply_with("" if use.failures else NOT_FOUND, use)
        if lookups and not researches and ASKS_FOR_A_LIST.match(message.text):
            lists = (f"**{LISTS[name]}**\n\n{text}" for (name, _), text in zip(lookups, known, strict=True))
            return _reply_with("\n\n".join(lists), use)

        # With what it needs in front of it, a small model does best with no tool to be tempted by.
        functions = {} if small and searched else self._functions(usable, use, job, may_hand_over)
        colleagues = self._colleagues(agent) if "hand_over" in functions else []
        guidance = self.staff.prompts("chat", agent=agent, colleagues=colleagues, facts=facts)
        task = Prompt(self.staff.prompts("message", message=message, known=known).text, guidance.version)
        try:
            text = self.staff.ask(job, task, ANSWER_TOKENS, history=history, tools=functions, guidance=guidance.text)
        except _Answered as answered:
            text = str(answered)

        text = without_made_up_links(without_remarks(text) if small else text, " ".join([task.text, *use.results]))
        if use.from_owner and not searched and len(use.results) <= len(lookups):
            text = without_empty_promises(text, message.text, small=small)
        if researches or (use.from_owner and use.read):
            others = [result for result in use.results if not any(excerpt.text in result for excerpt in use.read)]
            text = checked_answer(self.checker, text, use.read, [message.said, message.forwarded, *facts, *others])
        return _reply_with(text, use)

    def _functions(self, tools: Mapping[str, Tool], use: Use, job: Job, may_hand_over: bool) -> dict[str, "Function"]:
        from crew.crewai_runner import Function

        functions = {
            name: Function(tool.description, tool.arguments, partial(self._offer_tool, tool, use, job))
            for name, tool in tools.items()
        }
        if may_hand_over and (colleagues := self._colleagues(job.agent)):
            functions["hand_over"] = Function("Pass it to a colleague.", Colleague, partial(_hand_over, colleagues))
        if functions and self.staff.model(job).small:
            # Shown tools, a small model calls one, so plain talk has to be one of them.
            return {"reply": Function("Greet, thank, answer or ask the owner.", Answer, _reply), **functions}
        return functions

    def _colleagues(self, agent: Agent) -> list[Agent]:
        return [other for other in self.roster.current().agents if other.name != agent.name]

    def use_tool(self, name: str, use: Use, values: dict[str, Any], job: Job) -> str:
        """Every run of a tool comes through here, so this is where its grant is checked."""
        tool = self.tools[name]
        check_grant(self.roster.current(), use.agent.name, name)
        if tool.lacks:
            raise MastheadError(f"{name} needs {tool.lacks}.")
        self.memory.trace.add(Entry(None, job.stage, use.agent.name, self.staff.redact(f"{name}: {values}")))
        use.results.append(tool.run(use, tool.arguments(**values)))
        return use.results[-1]

    def _try_tool(self, name: str, use: Use, values: dict[str, Any], job: Job) -> str:
        try:
            return self.use_tool(name, use, values, job) or "Nothing found."
        except MastheadError as error:
            # The owner hears of it from code, in case the model glosses over it.
            use.failures.append(str(error))
            return f"Failed: {error}"

    def _offer_tool(self, tool: Tool, use: Use, job: Job, values: dict[str, Any]) -> str:
        result = self._try_tool(tool.name, use, values, job)
        if tool.is_an_answer and self.staff.model(job).small and not use.failures:
            raise _Answered(result)
        return result

    def _history(self, use: Use, small: bool) -> list[tuple[str, str]]:
        """The newest exchange gets most of the room, since a follow-up is nearly always about it."""
        history, room = [], HISTORY_CHARACTERS
        exchanges = self._exchanges(use) if use.from_owner else []
        if small:
            # It imitates whatever it is shown, so it sees only a question of its own that is being answered.
            exchanges = [exchange for exchange in exchanges[-1:] if exchange[1].endswith("?")]
        for said, answer in reversed(exchanges):
            history.append((shorten(said, room // 4), shorten(answer, room // 2)))
            room -= len("".join(history[-1]))
            if room < 120:
                break
        return history[::-1]

    def _exchanges(self, use: Use) -> list[tuple[str, str]]:
        """Without the replies that drew on a note which has been withheld since."""
        pieces, exchanges = self.memory.pieces, []
        for said, reply in self.memory.conversation.history(use.message, HISTORY_EXCHANGES):
            if reply.kind == "draft":
                text, notes = f"I showed you draft {reply.piece}.", set()
            else:
                text, notes = reply.text, {*reply.notes, *(pieces.notes_of(pieces[reply.piece]) if reply.piece else ())}
            if (said := without_comments(said)) and text and not self.library.withheld_now(notes):
                exchanges.append((said, text))
                use.notes_recalled += notes
        return exchanges


def _listings(use: Use, usable: Collection[str]) -> list[tuple[str, dict[str, str]]]:
    """A small model lists posts and drafts from its imagination, so it is shown the real ones first."""
    asked = re.search(r"(?i)post|blog|draft|piece|article|site|waiting|publish", use.message.text)
    return [(name, {}) for name in LISTS if asked and name in usable]


def _reply_with(text: str, use: Use) -> Reply:
    return Reply(
        "\n\n".join(dict.fromkeys(filter(None, [text, *use.failures, *use.warnings]))),
        agent=use.agent.name,
        notes=use.notes,
    )


def _hand_over(colleagues: list[Agent], values: dict[str, Any]) -> str:
    for colleague in colleagues:
        if colleague.name == values["agent"].lower().lstrip("@"):
            raise HandOver(colleague)
    return f"There is no such colleague. Choose from: {', '.join(agent.name for agent in colleagues)}."


def _reply(values: dict[str, Any]) -> NoReturn:
    raise _Answered(values["text"])
