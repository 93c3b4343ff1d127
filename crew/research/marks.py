"""The ways in which a note says of itself that it is private.

Any slip in writing a mark still counts, since a note that is wrongly held back does no harm.
"""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from crew.research.labels import FENCED, labels_all_of_it
from integrations.documents import Document

YES = ("true", "yes", "y", "1", "on")
NO = ("false", "no", "n", "0", "off")
TAG_KEYS = ("tags", "tag", "keywords", "categories", "category")
STATUS_KEYS = ("visibility", "status", "access", "privacy", "classification", "sensitivity")
MARK = (
    r"(?:(?:never|no|do[_ -]?not)[_ -]?publish|not[_-]for[_-](?:publication|blog)|off[_-]the[_-]record"
    r"|private|confidential|nda)"
)
TAG = re.compile(rf"(?i)(?<![\w/#&])(?<!\]\()#(?:[\w-]+/)*{MARK}(?![\w-])|\[\[{MARK}\]\]")
# A key and its value, in front matter that is broken or misplaced, in a list, in a comment or as a Dataview field.
FIELD = re.compile(
    r"(?m)(?:^|<!--|%%|[\[({])[ \t>*+\"'-]*(?P<key>[A-Za-z][\w -]{1,20}?)[\"'*]*[ \t]*"
    r"(?:(?:::?|=)[ \t]*(?=(?P<value>.{0,300}(?:\n[ \t]*- .*){0,50}))|(?=-->|%%|$))"
)


def marks_itself(document: Document) -> bool:
    texts = [document.title, document.text, *(comment.text for comment in document.comments)]
    is_labelled = labels_all_of_it(document.title, document.text)
    return is_labelled or _in_front_matter(document.meta) or is_marked("\n".join(texts))


def is_marked(text: str) -> bool:
    """In code only never_publish counts, since `private: true` is ordinary there."""
    in_any_field = any(_is_never_publish(key) and word not in NO for key, word, _ in _fields(text))
    return in_any_field or bool(TAG.search(FENCED.sub("", text))) or is_marked_beyond_doubt(text)


def is_marked_beyond_doubt(text: str) -> bool:
    """For a file that the owner hands in, which may well be about #private fields or about never_publish itself."""
    prose = FENCED.sub("", text)
    lines_of_tags = (line for line in prose.splitlines() if all(word.startswith("#") for word in line.split()))
    return any(map(TAG.search, lines_of_tags)) or any(_is_a_mark(*field) for field in _fields(prose))


def _is_a_mark(key: str, word: str, value: str) -> bool:
    if key in TAG_KEYS:
        return bool(re.search(rf"(?i)(?<![\w-])(?:never[_ -]?publish|{MARK}(?![\w-]))", value))
    if key in STATUS_KEYS:
        return word in ("private", "confidential")
    if _is_never_publish(key):
        return word not in NO
    return (key in ("private", "confidential", "nda") and word in YES) or (key == "publish" and word in NO)


def _in_front_matter(meta: Mapping[str, Any]) -> bool:
    for key, value in meta.items():
        word = str(value).lower()
        # A listed tag such as "private equity" is not the tag "private".
        tags = ", ".join(str(tag).replace(" ", "-") for tag in value) if isinstance(value, list) else word
        if _is_a_mark(str(key).lower(), word, tags) or (key == "private" and word not in NO):
            return True
        # As under Hugo's "params:".
        if _in_front_matter(value) if isinstance(value, dict) else is_marked(str(value)):
            return True
    return False


def _fields(text: str) -> list[tuple[str, str, str]]:
    """Each key with its value if that is a single word, and with the whole of it."""
    fields = []
    for field in FIELD.finditer(text):
        value = (field["value"] or "").lower()
        word = re.match(r"[\"'* ]*(\w+)(?! *\w)", value)
        fields.append((field["key"].lower().strip(), word[1] if word else "", value))
    return fields


def _is_never_publish(key: object) -> bool:
    name = str(key).lower()
    return name.startswith("n") and bool(get_close_matches(name, ["never_publish"], cutoff=0.8))
