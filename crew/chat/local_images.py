"""The pictures that an attached article has beside it, or in the owner's vault, are kept to go out with it."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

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


@dataclass(frozen=True)
class LocalImages:
    images: Images
    notes_folder: Path
    is_withheld: Callable[[Path], bool]

    def kept(self, markdown: str, folders: Sequence[Path]) -> tuple[str, list[str]]:
        """The text with each picture named as `image:NAME`, and what the owner is told. `folders` are looked in."""
        found: dict[str, str] = {}

        def keep(reference: re.Match[str]) -> str:
            path = reference["path"]
            if path not in found:
                file = self._find(path, folders)
                found[path] = self.images.keep_as_it_is(file) if file else ""
            return f"{reference['before']}image:{found[path]}" if found[path] else reference[0]

        header, _ = front_matter.split(markdown)
        start = markdown.index(header) + len(header)
        body = replace_outside_code(EMBEDDED, _as_markdown, markdown[start:])
        markdown = IN_FRONT_MATTER.sub(keep, markdown[:start]) + replace_outside_code(IN_THE_TEXT, keep, body)
        copied, missing = ([f"`{path}`" for path in found if bool(found[path]) == is_kept] for is_kept in (True, False))
        told = [f"These pictures will go out with it, under new names: {', '.join(copied)}."] if copied else []
        if missing:
            told.append(
                f"I cannot find {', '.join(missing)}, beside the file or among your open notes, so **readers "
                "will not see that** unless your site has it. Attach it together with the file."
            )
        return markdown, told

    def _find(self, path: str, folders: Sequence[Path]) -> Path | None:
        """Where the text says. Failing that by its name alone, as Obsidian does."""
        spellings = [Path(path), Path(unquote(path))]
        places = [folder / spelling for folder in (*folders, self.notes_folder) for spelling in spellings]
        places += [folder / spellings[1].name for folder in folders]
        file = next(filter(os.path.isfile, places), None)
        if file is None:
            vaults = [parent for parent in (folders[0], *folders[0].parents) if (parent / ".obsidian").is_dir()]
            vault = vaults[0] if vaults else self.notes_folder
            namesakes = list(vault.rglob(glob.escape(spellings[1].name)))
            file = namesakes[0] if len(namesakes) == 1 else None
        return None if file is None or self.is_withheld(file.resolve()) else file


def _as_markdown(embed: re.Match[str]) -> str:
    """After its bar, Obsidian takes either words or a size."""
    label = embed["label"] or ""
    return f"![{'' if label.replace('x', '').isdecimal() else label}](<{embed['path']}>)"
