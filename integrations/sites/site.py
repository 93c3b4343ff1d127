"""What a site's configuration says."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

Generator = Literal["hugo", "jekyll", "astro"]


@dataclass(frozen=True)
class Site:
    generator: Generator
    posts: Path
    # The folder of all pages, and the one whose files are served as they are.
    content: Path
    static: Path
    # None if no configuration was found.
    root: Path | None = None
    # Its keys are in lower case at every depth.
    config: dict[str, Any] = field(default_factory=dict)
    # The address of the home page, or only its path.
    base: str = ""
    # The files that all this was read from.
    files: tuple[Path, ...] = ()

    @property
    def base_path(self) -> str:
        return urlsplit(self.base).path.rstrip("/")

    def setting(self, *keys: str) -> Any:
        return nested(self.config, *keys)


def nested(values: Any, *keys: str) -> Any:
    for key in keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values


def lower_keys(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    return {str(key).lower(): lower_keys(value) for key, value in values.items()}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]
