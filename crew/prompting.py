"""Prompts are Markdown templates in crew/prompts. A prompt's version is the hash of its file."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("prompts")


@dataclass(frozen=True)
class Prompt:
    text: str
    version: str


def prompt(name: str, **values: Any) -> Prompt:
    template = _templates().get_template(f"{name}.md")
    version = hashlib.sha256(Path(template.filename).read_bytes()).hexdigest()[:7]
    return Prompt(template.render(**values).strip(), f"{name}@{version}")


def examples(name: str) -> list[tuple[str, str]]:
    """Worked examples, as pairs of a task and its answer. A small model follows them better than any rule."""
    parts = [part.strip() for part in prompt(f"{name}_examples").text.split("\n===\n")]
    return list(zip(parts[::2], parts[1::2], strict=True))


@cache
def _templates() -> Any:
    from jinja2 import FileSystemLoader, StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    loader = FileSystemLoader(FOLDER)
    return SandboxedEnvironment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
