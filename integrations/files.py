"""Reading and writing local files."""

import hashlib
import os
import re
import uuid
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from integrations.errors import InputError

MAX_TEXT_BYTES = 5_000_000
SMALL_BYTES = 50_000


def decode(data: bytes, name: str, limit: int = MAX_TEXT_BYTES) -> str:
    """Text from bytes in any common encoding, with Unix line ends."""
    import chardet

    if len(data) > limit:
        raise InputError(f"{name} is over the limit of {limit // 10**6} MB for text; split it.")
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data, encoding_era=era, max_bytes=limit)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not text; save it as UTF-8 text or Markdown.")
    return data.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def unload_encodings() -> None:
    """chardet keeps 25 MB of tables, which take 50 ms to load again."""
    import chardet.models

    for function in vars(chardet.models).values():
        if hasattr(function, "cache_clear"):
            function.cache_clear()


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{readable_name(path.name)} is over the limit of {limit // 10**6} MB; split it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {readable_name(str(path))}: {error.strerror}.") from error


def stamp_of(paths: Iterable[Path]) -> str:
    """Changes whenever one of these text files does. Their times would not: two saves can fall in one tick."""
    digest = hashlib.sha256()
    for path in filter(Path.is_file, paths):
        digest.update(os.fsencode(path) + b"\0")
        if path.stat().st_size <= MAX_TEXT_BYTES:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def read_text(path: Path) -> str:
    data, name = read_bytes(path, MAX_TEXT_BYTES), readable_name(path.name)
    return _decoded(data, name) if len(data) < SMALL_BYTES else decode(data, name)


# The roster and the recipes are read every minute.
_decoded = lru_cache(64)(decode)


def write_atomically(path: Path, text: str | bytes, *, replace: bool = True, mode: int = 0o666) -> None:
    """Readers see all of the text or none. Without `replace`, a taken name raises FileExistsError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with os.fdopen(os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(text.encode() if isinstance(text, str) else text)
            file.flush()
            os.fsync(file.fileno())
        if replace:
            scratch.replace(path)
        else:
            path.hardlink_to(scratch)
    finally:
        scratch.unlink(missing_ok=True)


def safe_name(name: str) -> str:
    """For a file that came from outside. Its ending is kept, since that says how to read it."""
    return re.sub(r"[^\w. -]", "_", name)[-60:].strip(". ") or "file"


def readable_name(name: str) -> str:
    """A file's name that is not UTF-8 comes from the system in a form that cannot be stored or shown."""
    return "/".join(part if _is_utf8(part) else os.fsencode(part).decode("latin-1") for part in name.split("/"))


def _is_utf8(name: str) -> bool:
    return not re.search("[\ud800-\udfff]", name)


def is_an_editors_own(name: str) -> bool:
    """A hidden file, or the lock that Emacs or Word keeps beside an open one."""
    return name.startswith((".", "~$"))
