"""The ways in which a note says of itself that it is private.

Any slip in writing a mark still counts, since a note that is wrongly held back does no harm.
"""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from integrations.documents import Document

YES = ("true", "yes", "y", "1", "on")
NO = ("false", "no", "n", "0", "off")
TAG_KEYS = ("tags", "tag", "keywords", "categories", "category")
MARK = r"(?:never[_ -]?publish|private)"
TAG = re.compile(rf"(?i)(?<![\w/(#&])#(?:[\w-]+/)*{MARK}(?![\w-])|\[\[{MARK}\]\]")
# A key and its value, in front matter that is broken or misplaced, in a list, in a comment or as a Dataview field.
FIELD = re.compile(
    r"(?m)(?:^|<!--|%%|[\[({])[ \t>*+\"'-]*(?P<key>[A-Za-z][\w -]{1,20}?)[\"'*]*[ \t]*"
    r"(?:(?:::?|=)[ \t]*(?P<value>.*(?:\n[ \t]*- .*)*)|(?=-->|%%|$))"
)
FENCED = re.compile(r"(?ms)^ {0,3}(```|~~~).*?^ {0,3}\1|`[^`\n]+`")


def marks_itself(document: Document) -> bool:
    texts = [document.title, document.text, *(comment.text for comment in document.comments)]
    return _in_front_matter(document.meta) or is_marked("\n".join(texts))


def is_marked(text: str) -> bool:
    """In code only never_publish counts, since `private: true` is ordinary there."""
    if any(_is_never_publish(key) and word not in NO for key, word, _ in _fields(text)):
        return True
    prose = FENCED.sub("", text)
    return bool(TAG.search(prose)) or any(
        (key == "private" and word in YES) or (key == "publish" and word in NO) or _tags_mark(key, value)
        for key, word, value in _fields(prose)
    )


def _in_front_matter(meta: Mapping[str, Any]) -> bool:
    for key, value in meta.items():
        says_no = str(value).lower() in NO
        if (key == "private" or _is_never_publish(key)) and not says_no:
            return True
        if (key == "publish" and says_no) or _tags_mark(key, str(value)):
            return True
        # As under Hugo's "params:".
        if _in_front_matter(value) if isinstance(value, dict) else is_marked(str(value)):
            return True
    return False


def _fields(text: str) -> list[tuple[str, str, str]]:
    """Each key with the first word of its value, and the whole of it."""
    fields = []
    for field in FIELD.finditer(text):
        value = (field["value"] or "").lower()
        first_word = re.match(r"\W*(\w*)", value)
        fields.append((field["key"].lower().strip(), first_word[1] if first_word else "", value))
    return fields


def _is_never_publish(key: object) -> bool:
    name = str(key).lower()
    return name.startswith("n") and bool(get_close_matches(name, ["never_publish"], cutoff=0.8))


def _tags_mark(key: str, value: str) -> bool:
    return key in TAG_KEYS and bool(re.search(rf"(?i)(?<![\w-]){MARK}(?![\w-]| [a-z])", value))
