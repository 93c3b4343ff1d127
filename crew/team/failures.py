"""Any failure as one sentence for the owner."""

import errno
import logging
import sqlite3

from integrations.errors import MastheadError
from memory.pieces import Overtaken
from memory.store import DAMAGED

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

log = logging.getLogger("masthead")


class NoRoom(MastheadError):
    """The disk is full. The message says what became of the work."""


def is_out_of_room(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorname", "")
    return code.startswith(("SQLITE_FULL", "SQLITE_IOERR")) or getattr(error, "errno", None) in NO_ROOM


def explain(error: Exception) -> str:
    if isinstance(error, MastheadError):
        return str(error)
    if isinstance(error, Overtaken):
        return "The piece changed while I was at it, so I stopped there; say again what is left to do."
    if is_out_of_room(error):
        return "The disk is full or cannot be written to; free some space, and try again."
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(DAMAGED):
        return "The store data/masthead.db is damaged; `masthead restore` goes back to the last backup."
    if isinstance(error, sqlite3.OperationalError) or type(error) is sqlite3.DatabaseError:
        return f"The store data/masthead.db cannot be used: {error}."
    if isinstance(error, RecursionError | MemoryError):
        return "That is too large, or nested too deeply, to be read; simplify it."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f' ({error.filename})' if error.filename else ''}; put that right and try again."
    log.error("Unexpected failure", exc_info=error)
    return f"Masthead hit a fault of its own ({type(error).__name__}: {error}); data/masthead.log has the details."
