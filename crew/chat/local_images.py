"""The pictures that an attached article has beside it, or in the owner's vault, are kept to go out with it."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from crew.research.withheld import UNNAMED
from crew.text.language import plural
from integrations import front_matter
from integrations.images import Images
from integrations.markdown import replace_outside_code

ENDING = r"\.(?:jpe?g|png|gif|webp|svg|avif)"
# An address with a scheme or a leading slash is on the web, or on the site already.
PATH = rf"(?![a-z][\w+.-]*:|/|\{{)[^\n\"<>|\]]{{1,300}}?{ENDING}"
EMBEDDED = re.compile(rf"(?i)!\[\[(?P<path>{PATH})(?:\|(?P<label>[^\]\n]*))?\]\]")
IN_THE_TEXT = re.compile(
    rf"(?i)(?P<before>\]\(|\]: +|\bsrc=\")(?P<bracket><)?(?P<path>{PATH})(?(bracket)>)(?=[\s)\"]|$)"
)
IN_FRONT_MATTER = re.compile(rf"(?im)(?P<before>[:=-] +\[?[\"']?)(?![ \['])(?P<path>{PATH})(?=[\"'\],]|$)")
WITHHELD_PICTURE = re.compile(rf"!\[[^\]]*\]\({re.escape(UNNAMED)}[^)]*\)")


@dataclass(frozen=True)
class LocalImages:
    images: Images
    notes_folder: Path
    is_withheld: Callable[[Path], bool]

    def kept(self, markdown: str, folders: Sequence[Path]) -> tuple[str, list[str], list[Path]]:
        """The text with each picture named as `image:NAME`, what the owner is told, and the files that were kept."""
        # What each path has become. Empty if there is no such file.
        found: dict[str, str] = {}
        files: list[Path] = []

        def keep(reference: re.Match[str]) -> str:
            path = reference["path"]
            if path not in found:
                candidates = self._candidates(path, folders)
                found[path] = self._new_name(candidates)
                files.extend(candidates if found[path] not in ("", UNNAMED) else ())
            return reference["before"] + found[path] if found[path] else reference[0]

        header, _ = front_matter.split(markdown)
        start = markdown.index(header) + len(header)
        body = replace_outside_code(EMBEDDED, _as_markdown, markdown[start:])
        body = WITHHELD_PICTURE.sub("", replace_outside_code(IN_THE_TEXT, keep, body))
        return IN_FRONT_MATTER.sub(keep, markdown[:start]) + body, _report(found), files

    def _new_name(self, files: list[Path]) -> str:
        if any(self.is_withheld(file.resolve()) for file in files):
            return UNNAMED
        return f"image:{self.images.keep_as_it_is(files[0])}" if len(files) == 1 else ""

    def _candidates(self, path: str, folders: Sequence[Path]) -> list[Path]:
        """The file where the text says. Failing that all of its name, as Obsidian looks for one."""
        spellings = [Path(path), Path(unquote(path))]
        places = [folder / spelling for folder in (*folders, self.notes_folder) for spelling in spellings]
        places += [folder / spellings[1].name for folder in folders]
        if file := next(filter(os.path.isfile, places), None):
            return [file]
        vaults = [parent for parent in (folders[0], *folders[0].parents) if (parent / ".obsidian").is_dir()]
        return list((vaults[0] if vaults else self.notes_folder).rglob(glob.escape(spellings[1].name)))


def _report(found: dict[str, str]) -> list[str]:
    told = []
    if copied := [f"`{path}`" for path, name in found.items() if name not in ("", UNNAMED)]:
        told.append(
            f"These pictures will go out with it, under new names and at their full width: {', '.join(copied)}."
        )
    if withheld := list(found.values()).count(UNNAMED):
        told.append(f"I left out {plural(withheld, 'picture')} from among your withheld notes.")
    if missing := [f"`{path}`" for path, name in found.items() if not name]:
        told.append(
            f"I cannot find {', '.join(missing)}, beside the file or among your notes, so **readers will not see "
            "that** unless your site has it. Attach it together with the file."
        )
    return told


def _as_markdown(embed: re.Match[str]) -> str:
    """After its bar, Obsidian takes either words or a size."""
    label = embed["label"] or ""
    return f"![{'' if label.replace('x', '').isdecimal() else label}](<{embed['path']}>)"
