"""The SQLite file that holds everything, and its numbered migrations."""

import json
import runpy
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import closing, contextmanager
from dataclasses import asdict, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

MIGRATIONS = Path(__file__).with_name("migrations")
T = TypeVar("T")
BUSY_SECONDS = 30
DAMAGED = ("SQLITE_NOTADB", "SQLITE_CORRUPT")

sqlite3.register_converter("JSON", json.loads)
sqlite3.register_converter("BOOLEAN", lambda value: value == b"1")


class Store:
    """One connection, shared by a process's threads. Other processes wait their turn in SQLite."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        self.lock = threading.RLock()
        self._thread_in_transaction: int | None = None
        self.has_erased = False
        self._db = sqlite3.connect(
            path,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            detect_types=sqlite3.PARSE_DECLTYPES,
        )
        self._db.row_factory = sqlite3.Row
        self._use_write_ahead_log()
        self._db.execute("PRAGMA foreign_keys = ON")
        # What the owner has had forgotten must not linger in free pages.
        self._db.execute("PRAGMA secure_delete = ON")
        self._migrate()

    def close(self) -> None:
        with self.lock:
            self._db.close()

    @property
    def is_held_by_this_thread(self) -> bool:
        return self._thread_in_transaction == threading.get_ident()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. A transaction inside another joins it.

        Other threads wait meanwhile, so it must never wait for a lock whose holder may need the store.
        """
        with self.lock:
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE")
            self._thread_in_transaction = threading.get_ident()
            try:
                with self._db:
                    yield
            finally:
                self._thread_in_transaction = None
            if self.has_erased:
                # The log still holds the pages as they were.
                self.has_erased = bool(self.value("PRAGMA wal_checkpoint(TRUNCATE)"))

    def rows(self, sql: str, *values: Any) -> list[dict[str, Any]]:
        with self.lock:
            return [dict(row) for row in self._db.execute(sql, [_column(value) for value in values])]

    def each(self, sql: str, rows: Iterable[tuple[Any, ...]]) -> None:
        with self.lock:
            self._db.executemany(sql, rows)

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return next(iter(rows[0].values())) if rows else None

    def insert(self, table: str, **columns: Any) -> int:
        sql = f"INSERT INTO {table} ({quoted(columns)}) VALUES ({marks(columns)}) RETURNING rowid"
        return int(self.value(sql, *columns.values()))

    def update(self, table: str, where: dict[str, Any], **columns: Any) -> bool:
        """True if a row matched, which makes it a compare-and-swap."""
        changes = ", ".join(f'"{name}" = ?' for name in columns)
        conditions = " AND ".join(f"{name} IS ?" for name in where)
        sql = f"UPDATE {table} SET {changes} WHERE {conditions} RETURNING 1"
        return bool(self.rows(sql, *columns.values(), *where.values()))

    def keep(self, name: str, value: Any) -> None:
        """Stores a small value that needs no table of its own."""
        # Wrapped, because SQLite would turn a bare JSON number into a number of its own.
        self.rows("INSERT OR REPLACE INTO kept VALUES (?, ?)", name, [value])

    def kept(self, name: str, default: Any = None) -> Any:
        return (self.value("SELECT value FROM kept WHERE name = ?", name) or [default])[0]

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait here when two processes create the file together.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _migrate(self) -> None:
        scripts = sorted(MIGRATIONS.glob("[0-9][0-9][0-9]_*"))
        applied = self.value("PRAGMA user_version")
        if applied > len(scripts):
            raise sqlite3.DatabaseError("it was written by a newer Masthead; upgrade this one")
        if applied == len(scripts):
            return
        with self.transaction():
            for script in scripts[self.value("PRAGMA user_version") :]:
                if script.suffix == ".py":
                    runpy.run_path(str(script))["migrate"](self)
                else:
                    self._run_script(script.read_text())
            self._db.execute(f"PRAGMA user_version = {len(scripts)}")

    def _run_script(self, script: str) -> None:
        """Statement by statement: executescript would commit halfway."""
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self._db.execute(statement)
                statement = ""


def typed(kind: type[T], row: dict[str, Any]) -> T:
    """A row as a record, with the records within it."""
    return _reader(kind).validate_python(row)  # type: ignore[no-any-return,arg-type]


@cache
def _reader(kind: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def _column(value: Any) -> Any:
    if isinstance(value, int) and abs(value) >= 2**63:
        # SQLite refuses such a number, which can only be a mistyped id. This one matches no row.
        return float("inf")
    is_json = isinstance(value, list | tuple | dict) or is_dataclass(value)
    return json.dumps(value, default=asdict) if is_json else value


def quoted(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)


def marks(values: Sized) -> str:
    """A placeholder for each value."""
    return ", ".join("?" * len(values))


def is_damaged(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as db:
            return bool(db.execute("PRAGMA quick_check").fetchone() != ("ok",))
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname.startswith(DAMAGED)
