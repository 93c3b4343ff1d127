"""Which sentence of a new text came from which of the old, and what must follow a correction to it."""

import difflib
import re
from collections.abc import Iterator, Sequence

from crew.checking.amounts import in_digits
from crew.checking.sentences import Sentence, plain, sentences
from crew.checking.specifics import Specific, specifics

SAME_SENTENCE = 0.5
# A figure is kept whole with its scale, so that "45" is added as "45 percent".
TOKEN = re.compile(r"\S+(?: percent| million| billion| thousand)?")
PUNCTUATION = '.,;:!?"“”()*_|'


def origins(old: Sequence[Sentence], new: Sequence[Sentence]) -> dict[str, Sentence]:
    """For each new sentence that is an old one, or an edit of one, that sentence."""
    before, after = {sentence.text: sentence for sentence in old}, {sentence.text for sentence in new}
    gone = [text for text in before if text not in after]
    found = {}
    for text in (sentence.text for sentence in new):
        if close := [text] if text in before else difflib.get_close_matches(text, gone, 1, SAME_SENTENCE):
            found[text] = before[close[0]]
    return found


def following(text: str, old_body: str, new_body: str) -> str:
    """A title, a description or a channel's post, with each figure or name that the body has had corrected."""
    now = sentences(new_body)
    for sentence, earlier in origins(sentences(old_body), now).items():
        for wrong, right in changed_runs(earlier.text, sentence) if sentence != earlier.text else ():
            wrong, right = wrong.strip(PUNCTUATION), right.strip(PUNCTUATION)
            corrected = [found for found in specifics(earlier.text) if found.occurs_in(wrong)]
            is_gone = corrected and not any(found.occurs_in(plain(new_body)) for found in corrected)
            if is_gone and specifics(f"it {right}") and any(found.occurs_in(text) for found in corrected):
                text = substituted(text, wrong, right)
    return text


def left_behind(text: str, old_body: str, new_body: str) -> list[Specific]:
    """The figures and names that it shared with the body, and that the body no longer has."""
    new, now = plain(new_body), {sentence.text for sentence in sentences(new_body)}
    changed = (s.text for s in sentences(old_body) if s.text not in now and not s.is_heading)
    return [found for old in changed for found in specifics(old) if found.occurs_in(text) and not found.occurs_in(new)]


def changed_runs(old: str, new: str) -> Iterator[tuple[str, str]]:
    a, b = TOKEN.findall(old), TOKEN.findall(new)
    for tag, a_start, a_end, b_start, b_end in difflib.SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        if tag != "equal":
            yield " ".join(a[a_start:a_end]), " ".join(b[b_start:b_end])


def substituted(text: str, wrong: str, right: str) -> str:
    """Also where the one has "15" and the other "fifteen"."""
    pattern = re.compile(rf"(?<![\w.,]){re.escape(wrong)}(?!\w|[.,]\d)|(?P<word>[^\W\d]+(?:-[^\W\d]+)?|\b\d+\b)")

    def corrected(found: re.Match[str]) -> str:
        if found["word"] and in_digits(found[0].lower()) != in_digits(wrong.lower()):
            return found[0]
        # A name's capital is its own, and not that of its place.
        opens = found[0][0].isupper() and opens_a_sentence(found)
        return right[:1].upper() + right[1:] if opens or (found[0][0].isupper() and wrong[:1].islower()) else right

    return pattern.sub(corrected, text)


def opens_a_sentence(found: re.Match[str]) -> bool:
    return found.string[: found.start()].rstrip()[-1:] in ("", ".", "!", "?", ":", "“", '"', "#")
