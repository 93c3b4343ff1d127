"""Every query and model call, which makes it the cost ledger too."""

import math
import time
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from memory.store import Store


@dataclass(frozen=True)
class Entry:
    piece: int | None
    stage: str
    agent: str
    # A prompt's name and version, or a tool and its query.
    action: str
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    seconds: float = 0.0


class Trace:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, entry: Entry) -> int:
        return self._store.insert("trace", **asdict(entry), at=time.time())

    def correct(self, entry_id: int, entry: Entry) -> None:
        self._store.update("trace", {"id": entry_id}, **asdict(entry))

    def of_piece(self, piece: int) -> list[Entry]:
        sql = f"SELECT {', '.join(field.name for field in fields(Entry))} FROM trace WHERE piece = ? ORDER BY id"
        return [Entry(**row) for row in self._store.rows(sql, piece)]

    def cost_of_piece(self, piece: int) -> float:
        return float(self._store.value("SELECT total(cost) FROM trace WHERE piece = ?", piece))

    def costs_by(self, column: Literal["agent", "piece"], since: float) -> dict[Any, float]:
        sql = f"SELECT {column} AS name, total(cost) AS cost FROM trace WHERE at >= ? AND cost > 0 GROUP BY name"
        return {row["name"]: row["cost"] for row in self._store.rows(sql, since) if row["name"]}

    def cost_since(self, moment: float, until: float = math.inf) -> float:
        return float(self._store.value("SELECT total(cost) FROM trace WHERE at >= ? AND at < ?", moment, until))
