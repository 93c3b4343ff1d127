"""Which notes are withheld, and the text of the others without their names.

A place is a source and a path within it, as in notes/Journal/May.md.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from crew.research.labels import without_labelled_parts
from crew.research.marks import is_marked, marks_itself
from crew.research.passages import LINK, WIKILINK, note_of, without_wikilinks
from crew.research.patterns import EXPORT_ID, Patterns, plain_name
from crew.text.language import content_roots, words
from integrations.documents import READABLE, Document
from integrations.errors import InputError
from integrations.files import readable_name
from memory.index import Entry, Index
from memory.messages import UNKNOWN_NOTES

NOTES = ("notes", "notion", "nextcloud")
NOTION_ID = re.compile(r"[0-9a-f]{32}")
UNNAMED = "(private)"
REFUSAL = "That is withheld from the team, by its own mark or by never_publish."


@dataclass
class Standing:
    """The indexed notes, sorted into the withheld and the open."""

    withheld: set[str] = field(default_factory=set)
    open: set[str] = field(default_factory=set)
    # The names of those that are withheld by a mark of their own, by place.
    marked: dict[str, str] = field(default_factory=dict)
    # Everything by which a link could mean a withheld note.
    names: set[str] = field(default_factory=set)
    open_names: set[str] = field(default_factory=set)
    former_places: set[str] = field(default_factory=set)
    # The withheld notes of each folder, since another note might spell out a path.
    paths: dict[str, list[str]] = field(default_factory=dict)
    real_files: set[str] = field(default_factory=set)
    # Everything under a Notion page that marks itself is withheld with it.
    marked_pages: tuple[str, ...] = ()


class Withheld:
    def __init__(self, patterns: Sequence[str], notes_folder: Path, index: Index, redact: Callable[[str], str]) -> None:
        self._patterns, self._notes_folder = Patterns(patterns, notes_folder), notes_folder
        self._index, self._redact = index, redact
        self._sorted: tuple[tuple[int, ...], Standing] = (), Standing()

    def __contains__(self, place: str) -> bool:
        return bool(self.among([place]))

    def among(self, places: Sequence[str]) -> set[str]:
        standing = self.standing()
        return {place for place in places if place not in standing.open and self._is_withheld(place, standing)}

    def holds_any(self, place: str) -> bool:
        """Whether it is withheld, or is a folder with something withheld in it."""
        return place in self or any(other.startswith(f"{place}/") for other in self.standing().withheld)

    def patterns_for(self, name: str) -> tuple[list[str], int]:
        """What never_publish needs in order to withhold the folder or note of that name, and how many notes that is."""
        entries, pattern = self._index.entries(NOTES), Patterns([name], self._notes_folder)
        if count := sum(pattern.match(entry.full_place) for entry in entries):
            return [name], count
        by_title = [entry.place for entry in entries if plain_name(entry.title) == plain_name(name)]
        return by_title, len(by_title)

    def open_folders_named_in(self, text: str) -> list[str]:
        said = set(words(text.lower()))
        folders = {folder for place in self.standing().open for folder in place.split("/")[1:-1]}
        return sorted(folder for folder in folders if set() < set(words(folder.lower())) <= said)

    def hides(self, place: str, fields: str) -> bool:
        """For a page that was listed and not read."""
        return place in self or is_marked(fields)

    def screened(self, place: str, document: Document) -> Document:
        """A note that was read straight from its source, as a model may see it."""
        if place in self or marks_itself(document):
            raise InputError(REFUSAL)
        text = self.visible(without_labelled_parts(document.text))
        return replace(document, title=self.visible(document.title), text=text)

    def visible(self, text: str) -> str:
        """Without secrets, and without any link to a withheld note. Other wikilinks become their words."""
        return self._redact(without_wikilinks(self.without_names(text)))

    def without_names(self, text: str) -> str:
        """Each link to a withheld note, and each path of one, is replaced. Nothing else is changed."""
        if not could_name_a_note(text):
            return text
        standing = self.standing()
        text = WIKILINK.sub(lambda link: UNNAMED if self.leads_to_one(link) else link[0], text)
        text = LINK.sub(lambda link: UNNAMED if self._is_linked(note_of(link), "", standing) else link[0], text)
        plain = unquote(text).casefold()
        for folder in (folder for folder in standing.paths if folder in plain):
            for path in (path for path in standing.paths[folder] if path in plain):
                either_way = (f"(?:{re.escape(letter)}|{quote(letter, safe='')})" for letter in path)
                text = re.sub("".join(either_way), UNNAMED, text, flags=re.I)
        return text

    def leads_to_one(self, wikilink: re.Match[str]) -> bool:
        return self._is_linked(wikilink["target"], wikilink["label"] or "", self.standing())

    def _is_set_for(self, place: str) -> bool:
        """By the never_publish setting alone."""
        source, _, path = place.partition("/")
        return self._patterns.match(place) or (
            source == "notes" and self._patterns.match(f"{self._notes_folder}/{path}")
        )

    def has_file(self, path: Path) -> bool:
        """For a file that the owner attaches. Only one from among the notes can be meant by the setting."""
        folder = self._notes_folder.resolve()
        if str(path) in self.standing().real_files or any(map(path.is_relative_to, self._patterns.link_targets)):
            return True
        return path.is_relative_to(folder) and f"notes/{readable_name(path.relative_to(folder).as_posix())}" in self

    def standing(self) -> Standing:
        if (changes := self._index.changes_to(NOTES)) != self._sorted[0]:
            self._sorted = changes, self._sort(self._index.entries(NOTES))
        return self._sorted[1]

    def _is_withheld(self, place: str, standing: Standing) -> bool:
        if place == UNKNOWN_NOTES or place in standing.withheld or place in standing.former_places:
            return True
        # One that the index does not have may have been moved, under the same name.
        moved = place.partition("/")[0] in NOTES and _name(place) in standing.names - standing.open_names
        return moved or place.startswith(standing.marked_pages) or self._is_set_for(place)

    def _is_linked(self, target: str, label: str, standing: Standing) -> bool:
        target = unquote(target).partition("#")[0].strip()
        if not (name := _name(target)):
            return False
        if NOTION_ID.fullmatch(name) and name not in standing.open_names and self._patterns:
            return True
        return name in standing.names or self._patterns.match(target) or self._patterns.match(label.strip())

    def _sort(self, entries: Sequence[Entry]) -> Standing:
        marked = [entry for entry in entries if entry.private and entry.source == "notion"]
        standing = Standing(marked_pages=tuple(f"notion/{entry.place.rpartition('/')[0]}/" for entry in marked))
        real_folder = self._notes_folder.resolve()

        def real_file(entry: Entry) -> str:
            folder = real_folder if entry.source == "notes" else entry.source
            return entry.link_targets[-1] if entry.link_targets else f"{folder}/{entry.place}"

        # A file that is withheld under one of its names is withheld under all of them.
        standing.real_files = {real_file(entry) for entry in entries if self._withholds(entry, standing)}
        for entry in entries:
            place = f"{entry.source}/{entry.place}"
            if real_file(entry) not in standing.real_files:
                standing.open.add(place)
                standing.open_names.add(_name(place))
                continue
            standing.withheld.add(place)
            standing.marked |= {place: entry.title} if entry.private else {}
            standing.names |= set(map(_name, [place, entry.title, *entry.aliases])) - {""}
            standing.former_places.add(f"{entry.source}/{entry.moved_from}")
            if folder := entry.place.casefold().rpartition("/")[0]:
                standing.paths.setdefault(f"{folder}/", []).append(_without_ending(entry.place.casefold()))
        return standing

    def _withholds(self, entry: Entry, standing: Standing) -> bool:
        place = f"{entry.source}/{entry.place}"
        if entry.private or place.startswith(standing.marked_pages) or self._is_set_for(place):
            return True
        inside = (target.replace(f"{self._notes_folder}/", "notes/", 1) for target in entry.link_targets)
        return any(map(self._patterns.match, [*entry.link_targets, *inside]))


def only_in_hidden_parts(note: Document) -> frozenset[str]:
    """The roots of such words."""
    everything = " ".join([note.text, *(comment.text for comment in note.comments)])
    return content_roots(everything) - content_roots(f"{note.title} {without_labelled_parts(note.text)}")


def could_name_a_note(text: str) -> bool:
    return any(sign in text for sign in ("[[", "](", "/", "%2F"))


def _name(path: str) -> str:
    """A note's name as links spell it. A Notion page's is its id."""
    name = _without_ending(plain_name(PurePosixPath(path).name))
    page_id = NOTION_ID.search(name.replace("-", "")[-32:])
    return page_id[0] if page_id and not EXPORT_ID.search(name) else EXPORT_ID.sub("", name).strip()


def _without_ending(name: str) -> str:
    return name.rpartition(".")[0] if name.endswith(READABLE) else name
