"""The owner's local folder of notes."""

import os
from dataclasses import replace
from datetime import datetime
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
        document = read_document(path := self._folder / place)
        modified = datetime.fromtimestamp(path.stat().st_mtime).date()
        return replace(document, meta={"date": modified} | document.meta)

    def is_gone(self, place: str) -> bool:
        if not self._folder.exists():
            raise ServiceError(f"The notes folder {self._folder} is missing, so I searched what it last held.")
        return True


def _refuse(error: OSError) -> None:
    raise ServiceError(f"Cannot list the notes in {error.filename}: {error.strerror}.")
