"""Removes something from everything that the store remembers of the conversation."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from memory.conversation import DAY
from memory.store import Store, quoted

REMEMBERS = {
    "inbox": ("text", "attached", "forwarded", "quote", "file_names", "off_the_record", "order", "done"),
    "outbox": ("text", "buttons"),
    "changes": ("summary", "line"),
    "trace": ("action",),
    "runs": ("detail",),
    "pieces": ("said", "brief"),
    "excerpts": ("text",),
}
# Of a piece, only what the owner said for it.
ONLY = {"pieces": "true", "excerpts": "kind = 'owner'"}
# These parts of a stored action or brief are Masthead's own.
NOT_WORDS = ("name", "origin", "form", "languages")


class Erased(NamedTuple):
    # On which the owner had said it.
    days: set[str]
    messages: set[int]
    pieces: set[int]


def erase(store: Store, scrub: Callable[[str], str], clues: Collection[str]) -> Erased:
    """`scrub` returns a text without the thing.

    Only rows that hold one of the `clues`, which are case-folded, are read closely.
    """

    def scrubbed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: item if key in NOT_WORDS else scrubbed(item) for key, item in value.items()}
        if isinstance(value, list):
            return [scrubbed(item) for item in value]
        return scrub(value) if isinstance(value, str) else value

    erased, store.has_erased = Erased(set(), set(), set()), True
    for table, columns in REMEMBERS.items():
        for number in _rows_with(store, table, clues):
            where = {"rowid": number}
            [row] = store.rows(f"SELECT {quoted(columns)} FROM {table} WHERE rowid = ?", number)
            if (clean := scrubbed(row)) != row:
                store.update(table, where, **clean)
                if table == "inbox":
                    erased.messages.add(number)
                    erased.days.add(store.value(f"SELECT {DAY} FROM inbox WHERE id = ?", number))
                elif table in ONLY:
                    piece = "id" if table == "pieces" else "piece"
                    erased.pieces.add(store.value(f"SELECT {piece} FROM {table} WHERE rowid = ?", number))
    if erased.pieces:
        # Deleted words stay in the index's older segments until these are merged.
        store.rows("INSERT INTO piece_search (piece_search) VALUES ('optimize')")
    return erased


def _rows_with(store: Store, table: str, clues: Collection[str]) -> list[int]:
    joined = " || ' ' || ".join(f"ifnull({quoted([column])}, '')" for column in REMEMBERS[table])
    rows = store.rows(f"SELECT rowid AS row, {joined} AS text FROM {table} WHERE {ONLY.get(table, 'true')}")
    texts = {row["row"]: row["text"].casefold() for row in rows}
    # Stored JSON escapes what is not ASCII, in either case.
    wanted = [*clues, *["\\u"] * (not "".join(clues).isascii())]
    return [number for number, text in texts.items() if any(map(text.__contains__, wanted))]
