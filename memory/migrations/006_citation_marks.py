"""Citations were written as [e3], which an article may have of its own. They get characters that no text has."""

import json
import re
from typing import Any

from memory.store import Store

CODE = r"^ {0,3}(?P<fence>```|~~~).*?(?:^ {0,3}(?P=fence)[^\n]*$|\Z)|`[^`\n]+`"
CODE_OR_MARK = re.compile(rf"{CODE}|\[(?P<mark>[eE]\d+(?:\s*[,;]\s*[eE]?\d+)*)\]", re.M | re.S)


def migrate(store: Store) -> None:
    immutable = store.value("SELECT sql FROM sqlite_master WHERE name = 'versions_are_immutable'")
    store.rows("DROP TRIGGER versions_are_immutable")
    for row in store.rows("SELECT piece, number, body FROM versions WHERE origin != 'submitted'"):
        store.update("versions", {"piece": row["piece"], "number": row["number"]}, body=_converted(row["body"]))
    store.rows(immutable)
    for row in store.rows("SELECT id, draft FROM pieces"):
        store.update("pieces", {"id": row["id"]}, draft=json.loads(json.dumps(row["draft"]), object_hook=_in_work))


def _in_work(record: dict[str, Any]) -> dict[str, Any]:
    return record | {"body": _converted(record["body"])} if "body" in record else record


def _converted(body: str) -> str:
    return CODE_OR_MARK.sub(lambda found: f"\ufdd0{found['mark']}\ufdd1" if found["mark"] else found[0], body)
