"""The owner's local folder of notes."""

import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from integrations.documents import READABLE, Document, read_document
from integrations.errors import ServiceError
from integrations.files import is_an_editors_own, readable_name

MAX_LINK_HOPS = 40


class NotesFolder:
    name = "notes"

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def listing(self) -> dict[str, str]:
        """Each note's place, with a stamp that changes when the note does."""
        stamps = {}
        if not self.folder.exists():
            return {}
        for folder, subfolders, names in os.walk(self.folder, onerror=_refuse):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            prefix = Path(folder).relative_to(self.folder).as_posix()
            for name in names:
                is_a_note = name.lower().endswith(READABLE) and not is_an_editors_own(name)
                if is_a_note and (stamp := _stamp(f"{folder}/{name}")):
                    place = f"{prefix}/{name}".removeprefix("./")
                    stamps[place if place.isascii() else readable_name(place)] = stamp
        return stamps

    def stamp(self, place: str) -> str:
        """Empty for a note that is not there."""
        return _stamp(self._path(place))

    def read(self, place: str) -> Document:
        document = read_document(path := self._path(place))
        modified = datetime.fromtimestamp(path.stat().st_mtime).date()
        return replace(document, meta={"date": modified} | document.meta)

    def link_targets(self, place: str) -> list[str]:
        """If the note is a link, every path that it leads through, with the real file last."""
        path = self._path(place)
        targets: list[Path] = []
        while path.is_symlink() and len(targets) < MAX_LINK_HOPS:
            path = Path(os.path.normpath(path.parent / path.readlink()))
            targets.append(path)
        return [readable_name(str(target)) for target in (*targets, path.resolve())] if targets else []

    def is_gone(self, place: str) -> bool:
        if not self.folder.exists():
            raise ServiceError(f"The notes folder {self.folder} is missing, so I searched what it last held.")
        return True

    def _path(self, place: str) -> Path:
        path = self.folder
        for name in place.split("/"):
            if not name.isascii() and not os.path.lexists(path / name):
                name = os.fsdecode(name.encode("latin-1", "replace"))
            path /= name
        return path


def _stamp(path: str | Path) -> str:
    try:
        status = os.stat(path)  # noqa: PTH116  (Path is slow, thousands of times)
    except OSError:  # a link that leads nowhere, or deleted this moment
        return ""
    return f"{status.st_mtime_ns} {status.st_size}"


def _refuse(error: OSError) -> None:
    raise ServiceError(f"Cannot list the notes in {readable_name(error.filename)}: {error.strerror}.")
