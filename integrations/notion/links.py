"""The id in a link to Notion."""

import re
from urllib.parse import parse_qs

from integrations.errors import InputError

ID = re.compile(r"[0-9a-f]{8}-?(?:[0-9a-f]{4}-?){3}[0-9a-f]{12}(?![0-9a-f])")
IN_NOTION = re.compile(r"(?i)https?://(?:[\w-]+\.)*notion\.(?:so|site|com)/")


def page_id(text: str) -> str:
    """Of an id, a place or a link. A page that is open over its database is named by `?p=`."""
    query = text.partition("#")[0].partition("?")[2]
    opened = parse_qs(query).get("p", [""])[0].lower()
    return opened if ID.fullmatch(opened) else id_in_path(text)


def id_in_path(text: str) -> str:
    """After "?" comes a view's id, and after "#" a block's. A place may have either sign in a title."""
    lower = text.strip().lower()
    if ID.fullmatch(last := lower.rpartition("/")[2]):
        return last
    if found := ID.findall(re.split("[?#]", lower)[0]):
        return str(found[-1])
    raise InputError(f"'{text}' is not a Notion page's id or link; search for the page first.")


def linked_page(address: str) -> str:
    """Empty unless the address leads to a page in Notion."""
    try:
        return page_id(address) if IN_NOTION.match(address) else ""
    except InputError:
        return ""
