"""What was read, arranged so that the few lines which bear on a claim are found at once, however many there are."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from crew.checking.amounts import in_digits
from crew.checking.sentences import sentences_by_line
from crew.checking.units import UNITS
from crew.text.language import content_roots, word_count
from memory.records import Excerpt

MOST_WORDS = 130
LONGEST_LINE = 60
MOST_LINES = 6
# A word that more lines than this have cannot tell which of them is meant.
COMMONPLACE = 50
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
LEANS_BACK = re.compile(r"(He|She|It|They|This|His|Her|Its|Their)\b")


def evidence_of(excerpt: Excerpt, *, with_address: bool = True) -> str:
    """A page's title and address back up "according to…". A private note's name backs up only its year."""
    about = [f"{excerpt.title}.", excerpt.place if with_address else ""] if excerpt.is_public else []
    about += YEAR.findall(excerpt.title) if with_address and excerpt.kind == "note" else []
    return "\n".join(filter(None, [*about, excerpt.text, *([excerpt.original, excerpt.date] if with_address else [])]))


def roots_of(text: str) -> frozenset[str]:
    """With "forty" and "40" as one."""
    return content_roots(in_digits(text))


def subject_of(text: str) -> set[str]:
    """Its words apart from figures and their units."""
    return {root for root in roots_of(text) if root.isalpha() and root not in UNITS}


def share_in(text: str, evidence: Sequence[str]) -> float:
    """Of the text's content words, those that the evidence has too."""
    roots = roots_of(text)
    return len(roots) and len(roots.intersection(set().union(*map(roots_of, evidence)))) / len(roots)


class Evidence:
    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self.excerpts = {excerpt.number: excerpt for excerpt in excerpts}
        self.texts = {excerpt.number: evidence_of(excerpt) for excerpt in excerpts}
        self.whole = "\n".join(self.texts.values())
        self._lines: list[str] = []
        self._excerpt_of: list[int] = []
        self._lines_of: dict[int, range] = {}
        self._lines_with: dict[str, list[int]] = defaultdict(list)
        for excerpt in excerpts:
            first, lines = len(self._lines), lines_of(evidence_of(excerpt, with_address=False))
            self._lines += lines
            self._excerpt_of += [excerpt.number] * len(lines)
            self._lines_of[excerpt.number] = range(first, len(self._lines))
        for number, line in enumerate(self._lines):
            for root in roots_of(line):
                self._lines_with[root].append(number)

    def lines_for(self, claim: str, among: Collection[int], most_words: int = MOST_WORDS) -> list[str]:
        """Of the excerpts with those numbers, in their own order. All of them, if there is room."""
        spans = [self._lines_of[number] for number in sorted(among) if number in self._lines_of]
        if sum(map(len, spans)) <= most_words // 4:
            everything = list(dict.fromkeys(self._lines[number] for span in spans for number in span))
            if sum(map(word_count, everything)) <= most_words:
                return everything
        chosen = self._chosen(claim, among, most_words) or [span[0] for span in spans if span][:1]
        return list(dict.fromkeys(self._lines[number] for number in sorted(chosen)))

    def nearest(self, text: str) -> list[Excerpt]:
        """Those with words in common, the most first, and the owner's own before any other that is as close."""
        shared: Counter[int] = Counter()
        for lines in self._telling(text).values():
            shared.update({self._excerpt_of[line] for line in lines})
        ranked = sorted(shared, key=lambda n: (-shared[n], not self.excerpts[n].is_owners, n))
        return [self.excerpts[number] for number in ranked]

    def _chosen(self, claim: str, among: Collection[int], room: int) -> set[int]:
        """Each next line is the one that explains most of what the others left unexplained."""
        shared: dict[int, list[str]] = defaultdict(list)
        worth = {}
        for root, lines in self._telling(claim).items():
            worth[root] = math.log(1 + len(self._lines) / len(lines))
            for line in (line for line in lines if self._excerpt_of[line] in among):
                shared[line].append(root)
        chosen: set[int] = set()
        while shared and room > 15 and len(chosen) < MOST_LINES:
            best = max(shared, key=lambda line: (sum(map(worth.__getitem__, shared[line])), -line))
            # "He" and "it" need the sentence before them.
            leans = best > self._lines_of[self._excerpt_of[best]].start and LEANS_BACK.match(self._lines[best])
            for line in {best, best - bool(leans)} - chosen:
                chosen.add(line)
                room -= word_count(self._lines[line])
            worth |= {root: worth[root] * 0.3 for root in shared.pop(best)}
        return chosen

    def _telling(self, text: str) -> dict[str, list[int]]:
        found = {root: self._lines_with[root] for root in sorted(roots_of(text)) if root in self._lines_with}
        rare = {root: lines for root, lines in found.items() if len(lines) <= COMMONPLACE}
        return rare or {root: lines[:COMMONPLACE] for root, lines in found.items()}


def evidence_in(excerpts: Sequence[Excerpt]) -> Evidence:
    return _kept(tuple(excerpts))


def lines_of(text: str) -> list[str]:
    parts = (re.findall(rf"(?:\S+\s*){{1,{LONGEST_LINE}}}", sentence) for sentence in sentences_by_line(text))
    return [part.strip() for of_a_sentence in parts for part in of_a_sentence]


_kept = lru_cache(maxsize=8)(Evidence)
