"""Picks the few sentences of the evidence that bear on a claim."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from crew.checking.sentences import sentences_by_line
from crew.text.language import content_roots, word_count

MOST_WORDS = 130
LONGEST_SENTENCE = 60


def evidence_sentences(texts: Sequence[str]) -> list[str]:
    found = dict.fromkeys(sentence for text in texts for sentence in sentences_by_line(text))
    return [part.strip() for text in found for part in re.findall(rf"(?:\S+\s*){{1,{LONGEST_SENTENCE}}}", text)]


def best_evidence(claim: str, candidates: Sequence[str], most_words: int = MOST_WORDS) -> str:
    """Each next sentence is the one that explains most of what the others left unexplained. They keep their order."""
    if sum(map(word_count, candidates)) <= most_words:
        return " ".join(candidates)
    shared = [content_roots(claim) & content_roots(text) for text in candidates]
    frequency = Counter(root for roots in shared for root in roots)
    worth = {root: math.log(1 + len(candidates) / count) for root, count in frequency.items()}
    chosen: set[int] = set()
    left, room = {number for number, roots in enumerate(shared) if roots}, most_words
    while left and room > 15 and len(chosen) < 6:
        best = max(left, key=lambda number: (sum(worth[root] for root in shared[number]), -number))
        left.remove(best)
        # "He" and "it" need the sentence before them.
        for number in {
            best,
            best - bool(best and re.match(r"(He|She|It|They|This|His|Her|Its|Their)\b", candidates[best])),
        } - chosen:
            chosen.add(number)
            room -= word_count(candidates[number])
        worth |= {root: worth[root] * 0.3 for root in shared[best]}
    return " ".join(candidates[number] for number in sorted(chosen)) or candidates[0]
