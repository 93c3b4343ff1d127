"""Any failure as one sentence for the owner."""

import logging
import sqlite3

from integrations.errors import MastheadError

log = logging.getLogger("masthead")


def explain(error: Exception) -> str:
    if isinstance(error, MastheadError):
        return str(error)
    if isinstance(error, sqlite3.OperationalError) or type(error) is sqlite3.DatabaseError:
        return f"The store data/masthead.db cannot be used: {error}."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f' ({error.filename})' if error.filename else ''}; put that right and try again."
    log.error("Unexpected failure", exc_info=error)
    return f"Masthead hit a fault of its own ({type(error).__name__}: {error}); data/masthead.log has the details."
