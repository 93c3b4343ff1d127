"""Prompts are Markdown templates. The home's own outrank the shipped ones, and a version is its file's hash."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from integrations.errors import InputError
from integrations.files import read_text

SHIPPED = Path(__file__).parents[1] / "prompts"


@dataclass(frozen=True)
class Prompt:
    text: str
    version: str


@dataclass(frozen=True)
class Prompts:
    overrides: Path

    def __call__(self, name: str, **values: Any) -> Prompt:
        from jinja2 import TemplateError

        try:
            text = self._templates.get_template(f"{name}.md").render(**values)
        except TemplateError as error:
            raise InputError(f"The prompt prompts/{name}.md cannot be used ({error}); correct or remove it.") from error
        return Prompt(text.strip(), f"{name}@{hashlib.sha256(self._path(f'{name}.md').read_bytes()).hexdigest()[:7]}")

    def examples(self, name: str, **values: Any) -> list[tuple[str, str]]:
        """Worked examples, as pairs of a task and its answer. A small model follows them better than any rule."""
        parts = [part.strip() for part in self(f"{name}_examples", **values).text.split("\n===\n")]
        return list(zip(parts[::2], parts[1::2], strict=False))

    def _path(self, file: str) -> Path:
        return self.overrides / file if (self.overrides / file).exists() else SHIPPED / file

    @cached_property
    def _templates(self) -> Any:
        from jinja2 import FunctionLoader, StrictUndefined
        from jinja2.sandbox import SandboxedEnvironment

        def load(file: str) -> Any:
            content = self._path(file).read_bytes()
            return read_text(self._path(file)), file, lambda: self._path(file).read_bytes() == content

        return SandboxedEnvironment(
            loader=FunctionLoader(load), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
