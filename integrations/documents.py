"""The title and text of a file: Markdown, text, HTML or subtitles."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from integrations.errors import InputError
from integrations.files import read_text

MARKDOWN = (".md", ".markdown", ".txt")
HTML = (".html", ".htm")
SUBTITLES = (".srt", ".vtt")
READABLE = (*MARKDOWN, *HTML, *SUBTITLES)


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    # Front matter, with its keys in lower case.
    meta: dict[str, Any] = field(default_factory=dict)


def read_document(path: Path) -> Document:
    suffix = path.suffix.lower()
    text = read_text(path)
    if suffix in HTML:
        return from_html(text, path.name)
    if suffix in SUBTITLES:
        return _from_subtitles(text, path)
    return from_markdown(text, path.name)


def from_markdown(text: str, name: str) -> Document:
    """The title is the front matter's, else a heading on the first line, else the file's name."""
    import frontmatter
    import yaml

    try:
        meta, body = frontmatter.parse(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"The front matter of {name} is not valid; correct or remove it.") from error
    if not meta and not re.match(r"\s*---\s*\n---", text):
        # An opening rule is not front matter, and what follows it must not be lost.
        body = text.strip()
    meta = {str(key).lower(): value for key, value in meta.items()}
    title = str(meta.get("title") or "")
    if (heading := re.match(r"# +(.+)\n*", body)) and title in ("", heading[1].strip()):
        title, body = heading[1].strip(), body[heading.end() :]
    return Document(title or Path(name).stem, body, meta)


def from_html(html: str | bytes, name: str) -> Document:
    import trafilatura

    page = trafilatura.bare_extraction(html, include_comments=False, with_metadata=True)
    if page is None or isinstance(page, dict) or not page.text:
        raise InputError(f"{name} has no readable text; paste the part that matters.")
    return Document(page.title or name, page.text, {"author": page.author, "date": page.date})


def _from_subtitles(text: str, path: Path) -> Document:
    import pysubs2

    cues = pysubs2.SSAFile.from_string(text, format_=path.suffix.lower()[1:])
    if not cues:
        raise InputError(f"{path.name} holds no subtitles; save it again as SRT, VTT or plain text.")
    return Document(path.stem, " ".join(" ".join(cue.plaintext for cue in cues).split()))
