"""Cuts a text to a length by whole sentences. A small model would cut the little words."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from crew.checking.sentences import Sentence, prose_sentences, rewrite, sentences
from crew.text.language import content_roots, word_count

# A sentence that opens like this leans on the one before it.
CONTINUES = re.compile(
    r"(?i)(it|they|he|she|that|this|those|these|there|so|and|but|because|which|the next|most of|then|instead)\b"
)


def cut_to(body: str, words: float, worth: Mapping[str, int], keep: Sequence[str] = ()) -> str:
    """`worth` is that of each word's root. What loses least for its length goes first.

    The opening stays, as does the last sentence of any worth, which is the point, and one that holds one of `keep`.
    Lists and tables stay whole.
    """
    kept = [sentence for sentence in sentences(body) if not sentence.is_heading]
    carriers = Counter(root for sentence in kept for root in content_roots(sentence.text))
    excess = sum(word_count(sentence.text) for sentence in kept) - words
    cuts = {}
    prose = set(prose_sentences(body))

    def loss(sentence: Sentence) -> tuple[float, int]:
        lost = sum(worth.get(root, 0) / carriers[root] ** 2 for root in content_roots(sentence.text))
        return lost / max(1, word_count(sentence.text)), -sentence.start

    point = next((sentence for sentence in reversed(kept) if _share_of_worth(sentence, worth) > 0.6), None)
    while excess > 0:
        free = [s for s, after in zip(kept[1:], [*kept[2:], None], strict=False) if not _leans_on(after, s, body)]
        free = [s for s in free if s in prose and s != point and word_count(s.text) < 2 * excess]
        free = [s for s in free if not any(text in s.text for text in keep)]
        sentence = min(free, key=loss, default=None)
        if sentence is None:
            break
        kept.remove(sentence)
        carriers.subtract(content_roots(sentence.text))
        cuts[sentence] = ""
        excess -= word_count(sentence.text)
    # "Remember this trick:" goes with the trick.
    for sentence, after in itertools.pairwise(sentences(body)):
        if sentence.text.endswith(":") and after in cuts and sentence in kept[1:]:
            cuts[sentence] = ""
    return rewrite(body, cuts)


def _share_of_worth(sentence: Sentence, worth: Mapping[str, int]) -> float:
    """1 for a sentence made only of the most valued words."""
    roots = content_roots(sentence.text)
    return sum(worth.get(root, 0) for root in roots) / max(1, len(roots) * max(worth.values(), default=0))


def _leans_on(after: Sentence | None, sentence: Sentence, body: str) -> bool:
    return bool(after and CONTINUES.match(after.text) and "\n#" not in body[sentence.end : after.start])


def prose_words(markdown: str) -> int:
    return sum(word_count(sentence.text) for sentence in sentences(markdown) if not sentence.is_heading)
