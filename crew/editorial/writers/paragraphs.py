"""Paragraphs and titles that are made of a text's own sentences and phrases."""

import re
from collections import Counter

from crew.checking.sentences import sentences
from crew.editorial.shortening import CONTINUES
from crew.text.language import content_roots, word_count, words

SHORTEST, LONGEST = 30, 85
CLAUSE_END = re.compile(r"[,;:.!?]+(?:\s|$)| [–—] ")
OPENER = re.compile(r"(?i)^(?:(?:and|but|so|then|because|which|now|that|i think|according to)\s+)+")


def in_paragraphs(text: str) -> list[str]:
    """Each break falls where the sentences on its two sides have least to do with each other."""
    rest, paragraphs = [sentence.text for sentence in sentences(text)], []
    while sum(map(word_count, rest)) > LONGEST:
        fitting = [
            n
            for n in range(1, len(rest))
            if SHORTEST <= word_count(" ".join(rest[:n])) <= LONGEST and word_count(" ".join(rest[n:])) >= SHORTEST / 2
        ]
        cut = min(fitting, key=lambda n: _bond(rest[max(0, n - 2) : n], rest[n : n + 2]), default=1)
        paragraphs.append(" ".join(rest[:cut]))
        rest = rest[cut:]
    return [*paragraphs, " ".join(rest)] if rest else paragraphs


def phrases_of(text: str) -> list[str]:
    """Clauses that could stand as a title, those with most of the text's recurring words first."""
    found = [sentence.text for sentence in sentences(text) if not sentence.is_heading]
    uses = Counter(root for sentence in found for root in content_roots(sentence))
    clauses = (OPENER.sub("", clause.strip(' "“”')) for sentence in found for clause in CLAUSE_END.split(sentence))
    fitting = [clause for clause in clauses if 3 <= len(words(clause)) <= 10 and len(content_roots(clause)) > 1]
    fitting.sort(key=lambda clause: -sum(uses[root] for root in content_roots(clause)))
    return list(dict.fromkeys(clause[0].upper() + clause[1:] for clause in fitting))


def _bond(before: list[str], after: list[str]) -> int:
    shared = content_roots(" ".join(before)) & content_roots(" ".join(after))
    return len(shared) + 3 * bool(CONTINUES.match(after[0]) and not after[0].startswith(("So", "Then")))
