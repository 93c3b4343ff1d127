"""What the team knows of the owner: plain files that the owner may edit."""

from collections.abc import Callable
from pathlib import Path


class Persona:
    def __init__(self, folder: Path, read: Callable[[Path], str]) -> None:
        self._files, self._read = (folder / "persona.md", folder / "facts.md"), read

    def text(self) -> str:
        return "\n".join(self._read(path).strip() for path in self._files if path.exists())
