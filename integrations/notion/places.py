"""Where a Notion page is: the titles down to it and then its id, so that never_publish can name any page above."""

from collections.abc import Callable, Iterable
from typing import Any

from integrations.notion.blocks import title_of

MAX_DEPTH = 100


class Places:
    def __init__(self, items: Iterable[dict[str, Any]], retrieve: Callable[[str, str], Any]) -> None:
        """`retrieve` fetches a parent that is not among `items`, by its kind and id."""
        self._known: dict[str, Any] = {item["id"]: item for item in items}
        self._retrieve = retrieve

    def of(self, item: dict[str, Any]) -> str:
        names = [item["id"]]
        for _ in range(MAX_DEPTH):
            # A toggle or a column stands between two pages, and has no title of its own.
            if item["object"] != "block":
                names.append(title_of(item).replace("/", "-"))
            if (item := self._parent(item)) is None:
                break
        return "/".join(reversed(names))

    def _parent(self, item: dict[str, Any]) -> Any:
        link = item.get("database_parent") or item["parent"]
        if not link["type"].endswith("_id"):
            return None
        parent_id = link[link["type"]]
        if parent_id not in self._known:
            self._known[parent_id] = self._retrieve(link["type"].removesuffix("_id"), parent_id)
        return self._known[parent_id]
