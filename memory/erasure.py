"""Removes something from everything that the store remembers of the conversation."""

from collections.abc import Callable, Collection
from typing import Any

from memory.conversation import DAY
from memory.store import Store, quoted

REMEMBERS = {
    "inbox": ("text", "attached", "forwarded", "quote", "file_names", "off_the_record", "order", "done"),
    "outbox": ("text", "buttons"),
    "changes": ("summary", "line"),
    "trace": ("action",),
    "runs": ("detail",),
}
# These parts of a stored action are Masthead's own.
NOT_WORDS = ("name", "origin")


def erase(store: Store, scrub: Callable[[str], str], clues: Collection[str]) -> set[str]:
    """`scrub` returns a text without the thing. Returns the days on which the owner had said it.

    Only rows that hold one of the `clues`, which are case-folded, are read closely.
    """

    def scrubbed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: item if key in NOT_WORDS else scrubbed(item) for key, item in value.items()}
        if isinstance(value, list):
            return [scrubbed(item) for item in value]
        return scrub(value) if isinstance(value, str) else value

    days = set()
    for table, columns in REMEMBERS.items():
        for number in _rows_with(store, table, clues):
            where = {"rowid": number}
            [row] = store.rows(f"SELECT {quoted(columns)} FROM {table} WHERE rowid = ?", number)
            if (clean := scrubbed(row)) != row:
                store.update(table, where, **clean)
                if table == "inbox":
                    days.add(store.value(f"SELECT {DAY} FROM inbox WHERE id = ?", number))
    return days


def _rows_with(store: Store, table: str, clues: Collection[str]) -> list[int]:
    joined = " || ' ' || ".join(f"ifnull({quoted([column])}, '')" for column in REMEMBERS[table])
    texts = {
        row["row"]: row["text"].casefold() for row in store.rows(f"SELECT rowid AS row, {joined} AS text FROM {table}")
    }
    # Stored JSON escapes what is not ASCII, in either case.
    wanted = [*clues, *["\\u"] * (not "".join(clues).isascii())]
    return [number for number, text in texts.items() if any(map(text.__contains__, wanted))]
