"""One worker at a time for a chat, a piece or a job, across threads and processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def lease(folder: Path, name: str, *, wait: bool = False) -> Iterator[bool]:
    """Yields whether it was granted. It is a file lock, so it ends with its holder, even on kill -9."""
    lock = FileLock(folder / "locks" / f"{name}.lock")
    try:
        lock.acquire(blocking=wait, poll_interval=0.01)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()
