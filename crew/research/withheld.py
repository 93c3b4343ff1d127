"""The places that the owner has marked never_publish."""

import unicodedata
from collections.abc import Mapping, Sequence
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


def marks_itself(front_matter: Mapping[str, Any]) -> bool:
    """Any value but a plain no counts, since a note wrongly held back does no harm."""
    values = (value for key, value in front_matter.items() if "".join(filter(str.isalpha, key)) == "neverpublish")
    return any(str(value).lower() not in ("false", "no", "n", "0", "off") for value in values)


def _plain(text: str) -> str:
    # Square brackets are part of a name, as in "[draft] Plans", and no set of letters.
    return unicodedata.normalize("NFC", text).casefold().replace("\\", "/").replace("[", "(").replace("]", ")")
