"""The owner's local folder of notes."""

import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from integrations.documents import READABLE, Document, read_document
from integrations.errors import ServiceError
from integrations.files import is_an_editors_own, readable_name
from integrations.notes import as_note

MAX_LINK_HOPS = 40
MAX_LINKED_FOLDERS = 1000


class NotesFolder:
    name = "notes"

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def listing(self) -> dict[str, str]:
        """Each note's place, with a stamp that changes when the note does."""
        stamps = {}
        for prefix, files in self._folders():
            folder_targets = self.link_targets(readable_name(prefix)) if prefix else []
            for file in files:
                if not file.name.lower().endswith(READABLE):
                    continue
                place = f"{prefix}/{file.name}" if prefix else file.name
                place = place if place.isascii() else readable_name(place)
                if stamp := self.stamp(place) if file.is_symlink() else _stamp(file.path, folder_targets):
                    stamps[place] = stamp
        return stamps

    def stamp(self, place: str) -> str:
        """Empty for a note that is not there."""
        path = self._path(place)
        return _stamp(path, self.link_targets(place if path.is_symlink() else place.rpartition("/")[0]))

    def read(self, place: str) -> Document:
        document = read_document(path := self._path(place))
        return as_note(document, place, datetime.fromtimestamp(path.stat().st_mtime).date())

    def link_targets(self, place: str) -> list[str]:
        """If the note or a folder above it is a link, every path that it leads through, with the real file last."""
        path = start = self._path(place)
        targets: list[Path] = []
        while len(targets) < MAX_LINK_HOPS and (link := self._first_link(path)):
            path = Path(os.path.normpath(link.parent / link.readlink() / path.relative_to(link)))
            targets.append(path)
        return [readable_name(str(target)) for target in (*targets, os.path.realpath(start))] if targets else []

    def is_gone(self, place: str) -> bool:
        if not self.folder.exists():
            raise ServiceError(f"The notes folder {self.folder} is missing, so I searched what it last held.")
        return True

    def _folders(self) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
        """Each folder's place and its files. One with two names comes under both, since either may be withheld."""
        waiting = [("", [self.folder.resolve()])] if self.folder.exists() else []
        links = 0
        while waiting:
            prefix, real_folders = waiting.pop()
            entries = _entries(self.folder / prefix)
            yield prefix, [entry for entry in entries if not _is_a_folder(entry)]
            for subfolder in filter(_is_a_folder, entries):
                real = Path(subfolder).resolve() if subfolder.is_symlink() else real_folders[-1] / subfolder.name
                is_a_loop = subfolder.is_symlink() and any(above.is_relative_to(real) for above in real_folders)
                if not is_a_loop:
                    waiting.append((f"{prefix}/{subfolder.name}".removeprefix("/"), [*real_folders, real]))
                    links += subfolder.is_symlink()
            if links > MAX_LINKED_FOLDERS:
                raise ServiceError(f"The notes lead through over {MAX_LINKED_FOLDERS:,} links to folders; remove some.")

    def _first_link(self, path: Path) -> Path | None:
        """The notes folder may be a link itself, which does not count."""
        above = (self.folder, *self.folder.parents)
        steps = (step for step in (*reversed(path.parents), path) if step not in above)
        return next(filter(os.path.islink, steps), None)

    def _path(self, place: str) -> Path:
        path = self.folder
        for name in place.split("/"):
            if not name.isascii() and not os.path.lexists(path / name):
                name = os.fsdecode(name.encode("latin-1", "replace"))
            path /= name
        return path


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return [entry for entry in os.scandir(folder) if not is_an_editors_own(entry.name)]
    except OSError as error:
        raise ServiceError(f"Cannot list the notes in {readable_name(str(folder))}: {error.strerror}.") from error


def _is_a_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False


def _stamp(path: str | Path, link_targets: list[str]) -> str:
    """A link that is pointed somewhere else counts as a change, since it may now lead into a withheld folder."""
    try:
        status = os.stat(path)  # noqa: PTH116  (Path is slow, thousands of times)
    except OSError:  # a link that leads nowhere, or deleted this moment
        return ""
    return " ".join([f"{status.st_mtime_ns} {status.st_size}", *link_targets])
