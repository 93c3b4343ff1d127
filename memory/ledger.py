"""What went out, kept in files beside the store, so that neither a restore nor a damaged store can lose it.

Each file holds one piece with its versions, excerpts and sends, as rows. A send without a piece has a file to itself.
"""

import json
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from memory.store import Store, marks

Row = dict[str, Any]
# A send in one of these states has reached its destination, or may have.
LEFT_THE_HOUSE = ("reserved", "sent", "uncertain", "handed")
PROGRESS = ("state", "place", "memo", "receipt", "sent_at", "due_at", "tries")


class Ledger:
    def __init__(self, store: Store, folder: Path) -> None:
        self._store, self.folder = store, folder

    def record(self, release_id: int) -> None:
        [release] = self._store.rows("SELECT * FROM releases WHERE id = ?", release_id)
        entry: dict[str, list[Row]] = {"pieces": [], "releases": [release]}
        if piece := release["piece"]:
            entry["pieces"] = self._store.rows("SELECT * FROM pieces WHERE id = ?", piece)
            for table in ("versions", "excerpts", "releases"):
                entry[table] = self._store.rows(f"SELECT * FROM {table} WHERE piece = ? ORDER BY rowid", piece)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        path = self.folder / f"{(entry['pieces'] or [release])[0]['key']}.json"
        with path.with_suffix(".part").open("w", encoding="utf-8") as file:
            json.dump(entry, file)
            file.flush()
            os.fsync(file.fileno())
        path.with_suffix(".part").replace(path)

    def record_everything(self) -> None:
        for send in self._last_sends():
            self.record(send["id"])
        self.folder.mkdir(mode=0o700, exist_ok=True)

    def record_again(self, pieces: Collection[int]) -> None:
        """Those of them that have gone out."""
        for send in (send for send in self._last_sends() if send["piece"] in pieces):
            self.record(send["id"])

    def _last_sends(self) -> list[Row]:
        sql = f"""SELECT max(id) AS id, piece FROM releases WHERE state IN ({marks(LEFT_THE_HOUSE)})
                  GROUP BY coalesce(piece, -id)"""
        return self._store.rows(sql, *LEFT_THE_HOUSE)

    def replay(self, folder: Path, unreadable: list[Path]) -> list[int]:
        """Brings this store up to date with another's ledger. Returns the ids of the sends that were news."""
        entries = []
        for path in folder.glob("*.json"):
            try:
                entries.append(json.loads(path.read_bytes()))
            except ValueError:
                unreadable.append(path)
        entries.sort(key=lambda entry: entry["releases"][0]["piece"] or 0)
        with self._store.transaction():
            return [release_id for entry in entries for release_id in self._replay(entry)]

    def _replay(self, entry: dict[str, list[Row]]) -> list[int]:
        news = [release for release in entry["releases"] if self._is_news(release)]
        if not news:
            return []
        piece_id = self._piece(entry["pieces"][0], entry["excerpts"]) if entry["pieces"] else None
        numbers = {version["number"]: self._version(piece_id, version) for version in entry.get("versions", ())}
        ids = []
        for release in news:
            # Whatever the backup still had waiting for this destination has been overtaken.
            self._store.rows(
                """UPDATE releases SET state = 'void' WHERE piece = ? AND destination = ? AND key != ?
                   AND state IN ('offered', 'approved', 'reserved', 'uncertain')""",
                *(piece_id, release["destination"], release["key"]),
            )
            if not self._store.update("releases", {"key": release["key"]}, **{n: release[n] for n in PROGRESS}):
                links = {"piece": piece_id, "version": numbers.get(release["version"]), "approved_by": None}
                self._insert("releases", release | links)
            ids.append(self._store.value("SELECT id FROM releases WHERE key = ?", release["key"]))
        return ids

    def _is_news(self, release: Row) -> bool:
        known = self._store.value("SELECT state FROM releases WHERE key = ?", release["key"])
        # A restore makes a send uncertain that was never tried.
        was_tried = release["state"] != "uncertain" or release["tries"] > 0
        return release["state"] in LEFT_THE_HOUSE and was_tried and known not in (release["state"], "sent")

    def _piece(self, piece: Row, excerpts: list[Row]) -> int:
        piece_id = self._store.value("SELECT id FROM pieces WHERE key = ?", piece["key"])
        if piece_id is None:
            parent = self._store.value(
                "SELECT id FROM pieces WHERE id = ? AND said = ?", piece["parent"], piece["said"]
            )
            piece_id = self._insert("pieces", piece | {"cause": None, "parent": parent})
        details = {name: piece[name] for name in ("slug", "tags", "language", "brief", "remarks")}
        self._store.update("pieces", {"id": piece_id}, **details)
        self._store.rows("DELETE FROM excerpts WHERE piece = ? AND number <= ?", piece_id, len(excerpts))
        for excerpt in excerpts:
            self._store.insert("excerpts", **excerpt | {"piece": piece_id})
        return int(piece_id)

    def _version(self, piece_id: int | None, version: Row) -> int:
        sql = "SELECT number FROM versions WHERE piece = ? AND created_at = ? AND body = ?"
        number = self._store.value(sql, piece_id, version["created_at"], version["body"])
        if number is None:
            number = 1 + (self._store.value("SELECT max(number) FROM versions WHERE piece = ?", piece_id) or 0)
            self._store.insert("versions", **version | {"piece": piece_id, "number": number})
        return int(number)

    def _insert(self, table: str, row: Row) -> int:
        """Under its own id, unless something else has that now."""
        taken = self._store.value(f"SELECT 1 FROM {table} WHERE id = ?", row["id"])
        return self._store.insert(table, **row | {"id": None if taken else row["id"]})
