"""Short questions to a small model, each held to the form of its answer."""

from typing import Any, Literal

from pydantic import BaseModel, create_model

from crew.team.prompting import Prompt
from crew.team.staff import Job, Staff

OPENING_WORDS, CLOSING_WORDS = 45, 15
# The same for every agent, so that they share what is cached.
SYSTEM = "You are a blogger's editor."

Examples = list[tuple[str, str]]


def ask_for_fields(staff: Staff, job: Job, task: Prompt, examples: Examples, fields: dict[str, Any]) -> dict[str, Any]:
    schema: type[BaseModel] = create_model("Answer", **fields)
    return staff.ask_for(schema, job, task, 300, examples, SYSTEM).model_dump(mode="json")


def one_of(staff: Staff, choices: list[str], key: str, job: Job, task: Prompt, examples: Examples) -> str:
    choice: Any = Literal[tuple(choices)]
    return str(ask_for_fields(staff, job, task, examples, {key: (choice, ...)})[key])


def clipped(text: str) -> str:
    said = text.split()
    is_long = len(said) > OPENING_WORDS + CLOSING_WORDS
    return " ".join([*said[:OPENING_WORDS], "…", *said[-CLOSING_WORDS:]] if is_long else said)
