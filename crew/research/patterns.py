"""The never_publish setting: patterns that name a file, a folder or a Notion page, at any depth."""

import fnmatch
import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from integrations.files import readable_name

# What Notion's export adds to the name of each page and folder.
EXPORT_ID = re.compile(r" (?:[0-9a-f]{32}|[0-9a-f]{4}-[0-9a-f]{4})(?:_all)?(?=[./]|$)")
# An emoji or a stray space at either end of a name.
ORNAMENT = re.compile(r"(?<=/)[^\w/*]+(?=\w)|(?<=\w)[^\w/*]+(?=/|\.\w+$|$)")


class Patterns:
    def __init__(self, patterns: Sequence[str], notes_folder: Path) -> None:
        paths = [Path(pattern.replace("\\", "/")).expanduser() for pattern in patterns]
        # A withheld folder may itself be a link, and a note may lead straight to where it points.
        self.link_targets = [(notes_folder / path).resolve() for path in paths if (notes_folder / path).is_symlink()]
        paths += self.link_targets
        names = [plain_name(str(path)).strip("/") for path in paths]
        wildcards = [f"*/{name}{ending}" for name in names for ending in ("", "/*", ".*")]
        self._pattern = re.compile("|".join(map(fnmatch.translate, wildcards))) if wildcards else None

    def __bool__(self) -> bool:
        return self._pattern is not None

    def match(self, path: str) -> bool:
        """However its letters were typed or stored."""
        if self._pattern is None:
            return False
        written = plain_name(f"/{path}")
        bare = EXPORT_ID.sub("", written)
        return any(map(self._pattern.match, {written, bare, ORNAMENT.sub("", bare)}))


def misspelt(pattern: str, notes_folder: Path) -> str | None:
    """The name among the notes that a pattern was probably meant for, if it withholds none of them."""
    patterns = Patterns([pattern], notes_folder)
    names: dict[str, str] = {}
    for found in notes_folder.rglob("*"):
        path = Path(readable_name(str(found)))
        if patterns.match(str(path)) or patterns.match(f"notes/{found.relative_to(notes_folder)}"):
            return None
        names |= {plain_name(name): name for name in (path.name, path.stem)}
    close = get_close_matches(plain_name(Path(pattern).name), names, n=1, cutoff=0.8)
    return names[close[0]] if close else None


def plain_name(text: str) -> str:
    # Square brackets are part of a name, as in "[draft] Plans", and no set of letters.
    return unicodedata.normalize("NFC", text).casefold().replace("\\", "/").replace("[", "(").replace("]", ")")
