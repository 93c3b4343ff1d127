"""The owner's local folder of notes."""

import os
from pathlib import Path

from integrations.documents import READABLE, Document, read_document
from integrations.errors import ServiceError


class NotesFolder:
    name = "notes"

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def listing(self) -> dict[str, str]:
        """Each note's place, with a stamp that changes when the note does."""
        stamps = {}
        if not self._folder.exists():
            return {}
        for folder, subfolders, names in os.walk(self._folder, onerror=_refuse):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            prefix = Path(folder).relative_to(self._folder).as_posix()
            for name in names:
                if name.lower().endswith(READABLE) and not name.startswith("."):
                    try:
                        status = os.stat(f"{folder}/{name}")  # noqa: PTH116  (Path is slow, thousands of times)
                    except FileNotFoundError:  # a dangling link, or deleted this moment
                        continue
                    stamps[f"{prefix}/{name}".removeprefix("./")] = f"{status.st_mtime_ns} {status.st_size}"
        return stamps

    def read(self, place: str) -> Document:
        return read_document(self._folder / place)


def _refuse(error: OSError) -> None:
    raise ServiceError(f"Cannot list the notes in {error.filename}: {error.strerror}.")
