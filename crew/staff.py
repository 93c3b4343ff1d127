"""Puts an agent to work: its model, what it knows of the owner, the budget and the trace."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from crew.budget import Budget
from crew.learning.house_style import CLOSING
from crew.learning.knowledge import Knowledge
from crew.prompting import Prompt, Prompts
from crew.roster import Agent
from integrations.models import interface
from integrations.models.interface import Completion, Model, ModelError, Request, Turn, Usage
from memory.store import Store
from memory.trace import Entry, Trace

if TYPE_CHECKING:
    from crew.crewai_runner import Function

# The coordinator chats on the fast tier, and still edits on the editor's.
TIERS = ("fast", "writer")
M = TypeVar("M", bound=BaseModel)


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
    knowledge: Knowledge
    budget: Budget
    trace: Trace
    store: Store
    redact: Callable[[str], str]

    def model(self, job: Job) -> Model:
        return self.models(
            "editor" if job.tier == "editor" and job.agent.model in TIERS else job.agent.model or job.tier
        )

    def ask(
        self,
        job: Job,
        task: Prompt,
        max_tokens: int,
        *,
        history: Sequence[tuple[str, str]] = (),
        tools: Mapping[str, "Function"] | None = None,
        schema: type[BaseModel] | None = None,
        guidance: str = "",
    ) -> str:
        from crew import crewai_runner

        def complete(system: str, turns: Sequence[Turn], offered: Sequence[dict[str, Any]]) -> Completion:
            turns = [t | {"content": self.redact(t["content"])} if t["content"] else t for t in turns]
            return self._call(job, task, Request(self.redact(system), turns, max_tokens, offered, schema))

        earlier = [(role, text) for pair in history for role, text in zip(("user", "assistant"), pair, strict=True)]
        turns = [{"role": role, "content": text} for role, text in [*earlier, ("user", task.text)]]
        backstory = self.prompts(
            "backstory",
            agent=job.agent,
            voice=self.knowledge.voice(job.agent, job.language),
            rules=self._rules(job),
            # A small model would work them into the article.
            facts=self.knowledge.facts_about(task.text) if job.language and not self.model(job).small else [],
            guidance=guidance,
        )
        answer = crewai_runner.run(job.agent, backstory.text, turns, tools or {}, complete)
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
    ) -> M:
        answer = self.ask(job, task, max_tokens, history=history, schema=schema)
        try:
            # Servers that ignore the schema tend to wrap their JSON in a code fence.
            return schema.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
        except ValidationError as error:
            raise ModelError(interface.OFF_SCHEMA) from error

    def _rules(self, job: Job) -> list[str]:
        """A small model would end its chat replies with the posts' closing words."""
        chatting = not job.language and self.model(job).small
        return [rule for rule in self.knowledge.rules() if not (chatting and CLOSING.search(rule))]

    def _call(self, job: Job, task: Prompt, request: Request) -> Completion:
        model = self.model(job)
        job.on_text("")
        size = request.estimated_tokens()
        if size + request.max_tokens > model.context_tokens:
            raise ModelError(interface.TOO_LONG)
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
        if completion.failure:
            raise ModelError(completion.failure)
        return completion
