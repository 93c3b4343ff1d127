"""The title and text of a file: Markdown, text, HTML, PDF, Word or subtitles."""

import io
import re
import threading
import tomllib
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from integrations.comments import Comment, split_comments, without_comments
from integrations.errors import InputError
from integrations.files import MAX_TEXT_BYTES, decode, read_bytes, readable_name
from integrations.web.feeds import is_feed, read_feed

MARKDOWN = (".md", ".markdown", ".txt")
CONVERTED = (".html", ".htm", ".pdf", ".docx", ".srt", ".vtt")
READABLE = (*MARKDOWN, *CONVERTED)
MAX_BYTES = 50_000_000
MAX_HTML_BYTES = 10_000_000
MAX_FRONT_MATTER = 20_000
MAX_ALIASES = 20
ALIAS = re.compile(r"[\s,\[{:]\*[\w-]+(?=\s*[,\]}\n])")
# PDFium must not be used from two threads at once.
_pdf_lock = threading.Lock()


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    # Front matter with its keys in lower case, or a page's author and date.
    meta: dict[str, Any] = field(default_factory=dict)
    # They are no part of the title or the text.
    comments: Sequence[Comment] = ()


class BadFrontMatter(InputError):
    """`text` is the whole file, which may still show that it is private."""

    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text


def read_document(path: Path) -> Document:
    return from_bytes(read_bytes(path, MAX_BYTES), readable_name(path.name), path.suffix)


def from_bytes(data: bytes, name: str, ending: str) -> Document:
    if ending.lower() not in (*MARKDOWN, ".pdf", ".docx") and is_feed(data):
        feed = read_feed(data, name)
        text = "\n\n".join(f"{entry.title}. {entry.summary}" for entry in feed.entries)
        return Document(feed.title, text, {"entries": [asdict(entry) for entry in feed.entries]})
    match ending.lower():
        case ".html" | ".htm":
            document = _from_html(data, name)
        case ".pdf":
            document = _from_pdf(data, name)
        case ".docx":
            document = _from_word(data, name)
        case ".srt" | ".vtt":
            document = _from_subtitles(decode(data, name), name, ending.lower()[1:])
        case _:
            return from_markdown(decode(data, name), name)
    if not document.text.strip():
        raise InputError(f"{name} has no readable text (a scan has none); paste the part that matters.")
    return Document(document.title or PurePosixPath(name).stem, document.text.strip(), document.meta)


def from_markdown(text: str, name: str) -> Document:
    """The title is the front matter's, else a heading on the first line, else the file's name."""
    meta, body = _front_matter(text, name) if text.lstrip().startswith(("---", "+++")) else ({}, text.strip())
    body, comments = split_comments(body)
    body, title = body.strip(), without_comments(str(meta.get("title") or ""))
    heading = re.match(r"# +(.+)\n*", body) or re.match(r"(.+)\n={3,} *\n+", body)
    if heading and title in ("", heading[1].strip()):
        title, body = heading[1].strip(), body[heading.end() :]
    return Document(title or Path(name).stem, body, meta, comments)


def _front_matter(text: str, name: str) -> tuple[dict[str, Any], str]:
    import frontmatter
    import yaml

    # The library follows aliases, which can fill the memory, and its C parser crashes on deep nesting.
    parts = re.split(r"(?m)^(?:-{3,}|\+{3,})\s*$", text.strip(), maxsplit=2)
    block = parts[1:-1]
    if block and (len(block[0]) > MAX_FRONT_MATTER or len(ALIAS.findall(block[0])) > MAX_ALIASES):
        raise BadFrontMatter(
            f"The front matter of {name} is over {MAX_FRONT_MATTER:,} characters or {MAX_ALIASES} aliases.", text
        )
    try:
        is_toml = block and text.lstrip().startswith("+++")
        meta, body = (tomllib.loads(block[0]), parts[2].strip()) if is_toml else frontmatter.parse(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise BadFrontMatter(f"The front matter of {name} is not valid; correct or remove it.", text) from error
    # An opening rule is not front matter, and what follows it must not be lost.
    is_rule = not meta and not re.match(r"\s*---\s*\n---", text)
    return {str(key).lower(): value for key, value in meta.items()}, text.strip() if is_rule else body


def _from_html(data: bytes, name: str) -> Document:
    import trafilatura

    if len(data) > MAX_HTML_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_HTML_BYTES // 10**6} MB for HTML; save it as text or PDF.")
    page = trafilatura.bare_extraction(data, include_comments=False, with_metadata=True)
    if page is None or isinstance(page, dict):
        return Document("", "")
    text = re.sub(r"\n+", "\n\n", page.text or "")
    return Document(page.title or name, text, {k: v for k, v in (("author", page.author), ("date", page.date)) if v})


def _from_pdf(data: bytes, name: str) -> Document:
    import pypdfium2

    try:
        with _pdf_lock, pypdfium2.PdfDocument(data) as pdf:
            text = "\n\n".join(page.get_textpage().get_text_bounded() for page in pdf)
            return Document(pdf.get_metadata_value("Title"), text.replace("\r\n", "\n").replace("\x02", ""))
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name} is damaged or needs a password; save it again without one.") from error


def _from_word(data: bytes, name: str) -> Document:
    import mammoth

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts if part.filename.endswith(".xml")) > 10 * MAX_TEXT_BYTES:
            raise InputError(f"{name} unpacks to over 50 MB of text; split it.")
        return Document("", mammoth.extract_raw_text(io.BytesIO(data)).value)
    except InputError:
        raise
    except Exception as error:  # mammoth lets every parser's own error through
        raise InputError(f"{name} is damaged or not a Word file; save it again as .docx.") from error


def _from_subtitles(text: str, name: str, kind: str) -> Document:
    import pysubs2

    cues = pysubs2.SSAFile.from_string(text, format_=kind)
    return Document("", " ".join(" ".join(cue.plaintext for cue in cues).split()))
