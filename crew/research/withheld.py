"""The places that the owner has marked never_publish."""

import unicodedata
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatch
from pathlib import Path
from typing import Any


class Withheld:
    """A pattern names a file, a folder or a Notion page, at any depth, however its letters were typed or stored."""

    def __init__(self, patterns: Sequence[str], notes_folder: Path) -> None:
        self._patterns = [_plain(str(Path(pattern.replace("\\", "/")).expanduser())).strip("/") for pattern in patterns]
        self._notes_folder = notes_folder

    def __contains__(self, document: Mapping[str, Any]) -> bool:
        places = [f"/{document['source']}/{document['place']}"]
        if document["source"] == "notes":
            places.append(f"/{self._notes_folder}/{document['place']}")
        return bool(document["private"]) or any(
            fnmatch(_plain(place), f"*/{pattern}{ending}")
            for place in places
            for pattern in self._patterns
            for ending in ("", "/*", ".*")
        )


def misspelt(pattern: str, notes_folder: Path) -> str | None:
    """The name among the notes that a pattern was probably meant for, if it withholds none of them."""
    withheld = Withheld([pattern], notes_folder)
    names: dict[str, str] = {}
    for path in notes_folder.rglob("*"):
        if {"source": "notes", "place": path.relative_to(notes_folder), "private": False} in withheld:
            return None
        names |= {_plain(name): name for name in (path.name, path.stem)}
    close = get_close_matches(_plain(Path(pattern).name), names, n=1, cutoff=0.8)
    return names[close[0]] if close else None


def marks_itself(front_matter: Mapping[str, Any]) -> bool:
    """A misspelt key counts, and any value but a plain no, since a note wrongly held back does no harm."""
    values = (value for key, value in front_matter.items() if get_close_matches(key, ["never_publish"], cutoff=0.8))
    return any(str(value).lower() not in ("false", "no", "n", "0", "off") for value in values)


def _plain(text: str) -> str:
    # Square brackets are part of a name, as in "[draft] Plans", and no set of letters.
    return unicodedata.normalize("NFC", text).casefold().replace("\\", "/").replace("[", "(").replace("]", ")")
