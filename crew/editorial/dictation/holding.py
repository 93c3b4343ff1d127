"""Holds a small model's copy-edit to what was said, both ways. What adds, loses or turns a meaning is undone."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from crew.checking.amounts import in_digits
from crew.text.language import lemma, words

# What may come and go with no change of meaning. Any other word must be in both texts.
GLUE = frozenset("a an the and so i it that then be have do to of there this now".split())  # noqa: SIM905
OF_A_FIGURE = frozenset(["to", "of"])
FILLERS = re.compile(r"\b(?:oh|okay|yeah|anyway|basically|you know|i mean|äh+m?|euh)\b")
# A slip ends where the speaker catches it.
CAUGHT = re.compile(
    r"\b(?:no|sorry|i mean|i meant|wait|rather|actually|scratch that|tell a lie|make that)(?: it was)?$"
)
OWNS_UP = re.compile(r"\b(?:sorry|i mean|i meant|wait|or rather|no actually|scratch that|tell a lie|make that|no no)\b")
LONGEST_SLIP = 12
SPOKEN = {"gonna": "going to", "wanna": "want to", "cos": "because", "cause": "because", "kinda": "kind of"}
ENDS_A_SENTENCE = re.compile(r"[.!?][\"”’)]*$")


class Change(NamedTuple):
    said: list[str]
    edited: list[str]
    is_same: bool
    is_sound: bool


def held(said: str, edited: str) -> str:
    a, b = said.split(), edited.split()
    changes = []
    for tag, a_start, a_end, b_start, b_end in difflib.SequenceMatcher(None, _keys(a), _keys(b), False).get_opcodes():
        gone, come, around = a[a_start:a_end], b[b_start:b_end], (a[:a_start], a[a_end:])
        is_sound = tag == "equal" or _is_harmless(gone, come, *around)
        changes.append(Change(gone, come, tag == "equal", is_sound))
    kept = [token for sentence in _by_sentence(changes) for token in _mended(sentence)]
    return with_capitals(" ".join(kept))


def _by_sentence(changes: Sequence[Change]) -> list[list[Change]]:
    """Cut wherever both texts end a sentence."""
    sentences: list[list[Change]] = [[]]
    for change in changes:
        parts = [Change([x], [y], True, True) for x, y in zip(change.said, change.edited, strict=False)]
        if not change.is_sound and change.said and sentences[1:] and not sentences[-1]:
            # The edit may have ended the sentence only because it cut the rest.
            sentences = sentences[: None if ENDS_A_SENTENCE.search(sentences[-2][-1].said[0]) else -1]
        for part in parts if change.is_same else [change]:
            sentences[-1].append(part)
            if part.is_same and ENDS_A_SENTENCE.search(part.edited[0]):
                sentences.append([])
    return sentences


def _mended(sentence: Sequence[Change]) -> list[str]:
    """Beside a change that is undone, only the cuts stand: the rest was made to fit that change."""
    if all(change.is_sound for change in sentence):
        return [token for change in sentence for token in change.edited]
    is_punctuated = any(not token[-1].isalnum() for change in sentence for token in change.said)
    if not is_punctuated:
        return _punctuated(sentence)
    cuts = (change for change in sentence[:-1] if change.is_same or change.edited or not _is_a_cut(change))
    last = sentence[-1]
    return [*(token for change in cuts for token in change.said), *(last.edited if last.is_same else last.said)]


def _is_a_cut(change: Change) -> bool:
    return change.is_sound and _keys(change.said)[0] not in GLUE


def _punctuated(sentence: Sequence[Change]) -> list[str]:
    """Dictation with no punctuation takes the edit's, also where the words are put back."""
    tokens: list[str] = []
    for change in sentence:
        is_opening = not tokens or ENDS_A_SENTENCE.search(tokens[-1])
        new = list(change.edited if change.is_sound else change.said)
        if change.is_same and not is_opening and lemma(new[0].strip(".,")).islower() and _keys(new) != ["i"]:
            new = [new[0].lower() if not new[0].startswith("I'") else new[0]]
        tokens += new
        if not change.is_sound and change.edited and tokens and not change.edited[-1][-1].isalnum():
            tokens[-1] = tokens[-1].rstrip(".,") + change.edited[-1][-1]
    return tokens


def _is_harmless(gone: list[str], come: list[str], before: list[str], after: list[str]) -> bool:
    # "It went up, so 880" is not "it went up to 880".
    is_before_a_figure = after and in_digits(_keys(after[:1])[0]).lstrip("£$€")[:1].isdigit()
    if is_before_a_figure and OF_A_FIGURE.intersection(_keys(gone[-1:])) != OF_A_FIGURE.intersection(_keys(come[-1:])):
        return False
    lost, added = _meaning(gone), _meaning(come)
    if lost == added:
        return True
    if added:
        return False
    text = " ".join(_keys(gone))
    is_caught = CAUGHT.search(text) and (OWNS_UP.search(text) or gone[-1].endswith(","))
    # A stumble says the same words twice.
    is_repeated = _keys(gone) in (_keys(after[: len(gone)]), _keys(before[-len(gone) :]))
    return is_repeated or bool(is_caught and len(gone) <= LONGEST_SLIP and not OWNS_UP.match(text))


def _meaning(tokens: Sequence[str]) -> list[str]:
    text = " ".join(SPOKEN.get(key, key) for key in _keys(tokens))
    text = re.sub(r"n't\b", " not", text.replace("can't", "can not").replace("won't", "will not"))
    found = (word.partition("'")[0] for word in words(FILLERS.sub("", in_digits(text))))
    return [word for word in found if lemma(word).lower() not in GLUE] + re.findall(r"[£$€%]", " ".join(tokens))


def _keys(tokens: Sequence[str]) -> list[str]:
    return [token.lower().replace("’", "'").strip(".,;:!?\"“”'()…—–-") or token for token in tokens]


def with_capitals(text: str) -> str:
    tokens = text.split()
    starts = [True, *(bool(ENDS_A_SENTENCE.search(token)) for token in tokens)]
    capitalised = (
        t[0].upper() + t[1:] if is_first or t == "i" else t for t, is_first in zip(tokens, starts, strict=False)
    )
    text = " ".join(capitalised).rstrip(",;")
    return f"{text}." if text[-1:].isalnum() else text
