"""The owner's own changes to a draft's text, which need no model."""

import difflib
import re
from collections.abc import Callable
from dataclasses import replace

from text_to_num import alpha2digit

from crew.checking.following import opens_a_sentence
from crew.checking.sentences import plain
from crew.editorial.draft import Draft
from crew.editorial.own_draft import notes_to_self
from crew.text.language import COMMON, WORD, words
from integrations.errors import InputError
from memory import Memory
from memory.records import Piece, State, Version

# The name under which the store keeps spellings for the transcriber.
KNOWN_NAMES = "known names"
SAME_ARTICLE = 0.6
SOUNDS_ALIKE = 0.7


def draft_edited_in(memory: Memory, text: str) -> Piece | None:
    """The waiting draft of which `text` is an edited copy."""

    def likeness(other: str) -> float:
        return difflib.SequenceMatcher(None, words(other), words(text)).ratio()

    for piece in reversed(memory.pieces.in_state(State.WAITING)):
        # A draft can stay so close to its transcript that the transcript looks like an edit of it.
        least = max(likeness(piece.said), SAME_ARTICLE)
        if text.startswith(f"# {piece.title}\n") or likeness(plain(memory.pieces.version(piece).body)) > least:
            return piece
    return None


def still_the_owners(submitted: Version, edited: Draft) -> Version:
    """A submitted article that only the owner has edited is not checked either."""
    description = edited.summary or Draft.of(submitted).summary or edited.opening
    body = plain(edited.body)
    findings = [finding for finding in submitted.findings if finding.sentence in body]
    findings += [finding for finding in notes_to_self(body) if finding.sentence not in submitted.body]
    return replace(submitted, title=edited.title, body=body, description=description, findings=findings)


def replace_text(draft: Draft, old: str, new: str) -> Draft:
    """Whole words only, so that replacing "cat" leaves "category" alone."""
    pattern = re.escape(old).replace("'", "['’]")
    pattern = (r"(?<!\w)" if old[:1].isalnum() else "") + pattern + (r"(?!\w)" if old[-1:].isalnum() else "")
    # Words that go take one of their spaces along.
    pattern = pattern if new else f" {pattern}|{pattern} ?"
    for attempt in (re.compile(pattern), re.compile(pattern, re.I)):
        texts = [draft.title, plain(draft.body), draft.summary, *draft.other_titles]
        if old and attempt.search("\n".join(texts[:3])):
            title, body, summary, *others = (
                attempt.sub(lambda found: _in_its_place(new, found), text) for text in texts
            )
            return Draft(title, body, summary, others)
    raise InputError(f"The draft does not contain “{old}”; copy the words exactly.")


def _in_its_place(new: str, old: re.Match[str]) -> str:
    """Words that stand in for a name get a capital where they open a sentence. A change of case alone is meant."""
    is_a_stand_in = old[0][0].isupper() and new.partition(" ")[0].islower() and new.lower() != old[0].lower()
    return new[0].upper() + new[1:] if is_a_stand_in and opens_a_sentence(old) else new


def heard_for(meant: str, wrong: str, transcript: str) -> list[str]:
    """What the transcript has in place of `meant`."""
    is_there = wrong and alpha2digit(wrong.lower(), "en") in alpha2digit(transcript.lower(), "en")
    if heard := [wrong] if is_there and wrong != meant else misheard(meant, transcript):
        return heard
    raise InputError(f"Nothing in the transcript sounds like “{meant}”; say “I said {meant}, not …”.")


def corrector(meant: str, heard: list[str]) -> Callable[[str], str]:
    corrections = dict.fromkeys(heard, meant)
    # A number that was heard as a word may have been written in digits.
    wrong_figure, right_figure = alpha2digit(heard[0], "en", 0), alpha2digit(meant, "en", 0)
    if wrong_figure.isdecimal() and right_figure.isdecimal():
        corrections[wrong_figure] = right_figure
    by_lower_case = {wrong.lower(): right for wrong, right in corrections.items()}
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, corrections))})(?!\w)", re.I)
    return lambda text: pattern.sub(lambda found: by_lower_case.get(found[0].lower(), meant), text)


def misheard(name: str, text: str) -> list[str]:
    """The runs of words in `text` that were most likely `name`, misheard. Empty if none sounds like it."""
    tokens = list(WORD.finditer(text))
    scores: dict[str, float] = {}
    for start in range(len(tokens)):
        for last in tokens[start : start + len(name.split()) + 2]:
            heard = re.sub(r"['’]s$", "", text[tokens[start].start() : last.end()])
            if not re.search(r"[.,;!?\n]", heard) and heard.lower() not in COMMON and name not in heard:
                scores[heard] = (
                    sum(difflib.SequenceMatcher(None, form(name), form(heard)).ratio() for form in (_letters, _sound))
                    / 2
                )
    found: list[str] = []
    ranked = sorted((heard for heard in scores if scores[heard] >= SOUNDS_ALIKE), key=lambda heard: -scores[heard])
    for heard in ranked:
        overlaps = any(
            set(heard.split()) & set(other.split()) and _letters(heard) != _letters(other) for other in found
        )
        if not overlaps and scores[heard] >= scores[ranked[0]] - 0.1:
            found.append(heard)
    return found


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _sound(text: str) -> str:
    """A rough phonetic key: like consonants made one, vowels and doubles dropped."""
    letters = _letters(text).replace("ph", "f").translate(str.maketrans("vbdgcqzm", "fptkkksn"))
    return re.sub(r"(.)\1+", r"\1", letters[:1] + re.sub(r"[aeiouyhw]", "", letters[1:]))
