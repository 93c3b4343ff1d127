"""Puts an agent to work: its model, what it knows of the owner, the budget and the trace."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol, TypeVar

from pydantic import BaseModel

from crew.team.answers import read_as
from crew.team.budget import Budget
from crew.team.profiles import LARGE, SMALL, Profile
from crew.team.prompting import Prompt, Prompts
from crew.team.roster import Agent
from integrations.models import interface
from integrations.models.interface import Completion, Effort, Interrupted, Model, ModelError, Request, Turn, Usage
from memory.store import Store
from memory.trace import Entry, Trace

if TYPE_CHECKING:
    from crew.team.crewai_runner import Tools

TIERS = ("fast", "writer")
# An answer this short is a label or a line, which needs little thought.
SHORT_ANSWER_TOKENS = 300
SECONDS_BEFORE_RETRIES = (1, 4)
M = TypeVar("M", bound=BaseModel)


class KnowsTheOwner(Protocol):
    def rules(self) -> list[str]: ...

    def voice(self, agent: Agent, language: str) -> list[str]: ...

    def facts_about(self, text: str) -> list[str]: ...


@dataclass(frozen=True)
class Job:
    """Who is working, on what."""

    agent: Agent
    stage: str
    piece: int | None = None
    tier: str = "fast"
    # Told of each piece of streamed text. It raises to call the work off.
    on_text: Callable[[str], None] = lambda text: None
    # Set for writing and editing, which are done in the owner's voice in that language.
    language: str = ""


@dataclass(frozen=True)
class Staff:
    models: Callable[[str], Model]
    prompts: Prompts
    knowledge: KnowsTheOwner
    budget: Budget
    trace: Trace
    store: Store
    redact: Callable[[str], str]

    def model(self, job: Job) -> Model:
        choice = job.agent.model or job.tier
        if choice in TIERS and job.tier == "editor":
            # The coordinator chats on the fast tier, and still edits on the editor's.
            choice = "editor"
        elif choice == "writer" and job.tier == "fast" and "write" in job.agent.duties:
            # The writer's tier is for its writing, not for hearing what is wanted.
            choice = "fast"
        return self.models(choice)

    def profile(self, job: Job) -> Profile:
        return SMALL if self.model(job).small else LARGE

    def ask(
        self,
        job: Job,
        task: Prompt,
        max_tokens: int,
        *,
        history: Sequence[tuple[str, str]] = (),
        schema: type[BaseModel] | None = None,
        system: str = "",
    ) -> str:
        """One call with no tools. Without `system`, the agent is told who it is and what it knows of the owner."""
        agent = job.agent
        system = (
            system or f"You are {agent.role}. {self._backstory(job, task.text)}\nYour personal goal is: {agent.goal}"
        )
        turns: list[Turn] = []
        for asked, answered in history:
            turns += [{"role": "user", "content": asked}, {"role": "assistant", "content": answered}]
        turns.append({"role": "user", "content": task.text})
        answer = self._call(job, task, Request(system, turns, max_tokens, schema=schema)).text.strip()
        if not answer:
            raise ModelError(f"{self.model(job).name} gave no answer; try again, or use a larger model.")
        return answer

    def ask_for(
        self,
        schema: type[M],
        job: Job,
        task: Prompt,
        max_tokens: int,
        history: Sequence[tuple[str, str]] = (),
        system: str = "",
    ) -> M:
        return read_as(schema, self.ask(job, task, max_tokens, history=history, schema=schema, system=system))

    def take_turn(self, job: Job, guidance: Prompt, turns: Sequence[Turn], tools: "Tools", max_tokens: int) -> str:
        """A crewai turn, in which the agent may use tools. Returns its last words, which may be none."""
        from crew.team import crewai_runner

        def complete(system: str, turns: Sequence[Turn]) -> Completion:
            return self._call(job, guidance, Request(system, turns, max_tokens, tools.descriptions))

        return crewai_runner.run(job.agent, self._backstory(job, "", guidance.text), turns, tools, complete)

    def _backstory(self, job: Job, task: str, guidance: str = "") -> str:
        is_told_facts = job.language and self.profile(job).is_told_facts
        return self.prompts(
            "backstory",
            agent=job.agent,
            voice=self.knowledge.voice(job.agent, job.language),
            # A small model would end its chat replies with the posts' closing words.
            rules=self.knowledge.rules() if job.language or self.profile(job).is_told_facts else [],
            facts=self.knowledge.facts_about(task) if is_told_facts else [],
            guidance=guidance,
        ).text

    def _call(self, job: Job, task: Prompt, request: Request) -> Completion:
        model = self.model(job)
        turns = [
            turn | {"content": self.redact(turn["content"])} if turn["content"] else turn for turn in request.turns
        ]
        request = replace(
            request,
            system=self.redact(request.system),
            turns=turns,
            effort=_effort(job, request),
            recurs=job.stage == "chat" and bool(request.tools),
        )
        room = model.context_tokens - request.estimated_tokens()
        if request.max_tokens > room:
            raise ModelError(interface.TOO_LONG)
        completion = self._unbroken(model, job, task, request)
        # Thinking may have used the room up. A model that does not think and runs out is repeating itself.
        more = min(2 * (request.max_tokens + model.thinking_tokens), room - model.thinking_tokens)
        if completion.failure == interface.CUT_OFF and model.thinking_tokens and more > request.max_tokens:
            completion = self._unbroken(model, job, task, replace(request, max_tokens=more, effort="low"))
        if completion.failure:
            raise ModelError(completion.failure)
        return completion

    def _unbroken(self, model: Model, job: Job, task: Prompt, request: Request) -> Completion:
        for seconds in SECONDS_BEFORE_RETRIES:
            try:
                return self._paid_for(model, job, task, request)
            except Interrupted:
                time.sleep(seconds)
        return self._paid_for(model, job, task, request)

    def _paid_for(self, model: Model, job: Job, task: Prompt, request: Request) -> Completion:
        job.on_text("")
        size = request.estimated_tokens()
        # The most it can cost is booked first, so that calls made side by side cannot pass the cap
        # together, and a call that a crash cuts short still counts.
        most = model.price(Usage(size, request.max_tokens + model.thinking_tokens, cache_write_tokens=size))
        entry = Entry(job.piece, job.stage, job.agent.name, task.version, model.name, cost=most)
        with self.store.transaction():
            self.budget.check(job.piece, most)
            entry_id = self.trace.add(entry)
        started, streamed = time.monotonic(), []
        usage = None

        def on_text(text: str) -> None:
            streamed.append(text)
            job.on_text(text)

        try:
            completion = model.complete(request, on_text)
            usage = completion.usage
        finally:
            usage = usage or Usage(size if streamed else 0, len("".join(streamed)) // 4)
            used = replace(entry, input_tokens=usage.input_tokens, output_tokens=usage.output_tokens)
            self.trace.correct(entry_id, replace(used, cost=model.price(usage), seconds=time.monotonic() - started))
        return completion


def _effort(job: Job, request: Request) -> Effort:
    is_slight = job.tier == "fast" and not request.tools and request.max_tokens <= SHORT_ANSWER_TOKENS
    return "low" if is_slight else "medium"


def tokens_for(words: int) -> int:
    """Generous, since an answer that is cut off is of no use at all."""
    return 500 + 4 * words
