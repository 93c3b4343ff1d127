"""Narrows what a message may ask for to a few names, by its likeness to example requests.

Shown all that is possible, a model of two billion parameters picks badly. Among a few, it does well.
"""

import contextlib
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import fmean
from typing import TYPE_CHECKING

import yaml

from crew.checking.amounts import in_digits
from crew.checking.sentences import sentences_by_line
from crew.team.prompting import SHIPPED
from crew.text.language import content_roots, root, word_count, words
from integrations.errors import ServiceError
from memory.records import Piece

if TYPE_CHECKING:
    from crew.text.similarity import Embeds, Similarity

EXAMPLES = (SHIPPED / "requests.yaml", SHIPPED / "spoken_requests.yaml")
MOST_NAMES = 4
# How far behind the likeliest a name may be.
MARGIN = 0.1
CUT_ANYWHERE, LONGEST_TO_SPLIT = 25, 60
# How much a message's single sentences count, unless there are so many that it is a story.
BY_SENTENCE, MOST_SENTENCES = 1 / 3, 8
ONLY_TALK = ("talk", "greet")
# Each half of a message must be this like its examples to count as a request of its own.
SURE, SURE_OF_ONE_WORD = 0.3, 0.8
# And it may be this much less sure than the whole.
SLACK = 0.02
# Or this sure, if the halves are sentences of their own.
SURE_OF_A_SENTENCE = 0.38
# How close in meaning a request must be to a title to be naming it.
NEAR_A_TITLE = 0.25
# With this lead, a name that is not possible now is what was meant, and the next best is no substitute.
CLEAR_LEAD = 0.15
AFTER_ITS_KIND = re.compile(r"(?i)(?:#|\b(?:draft|number|post|piece|about(?: the)?) )(\w+)")
BEFORE_ITS_KIND = re.compile(r"(?i)\b(\w+)(?:['’]s)? (?:one|draft|post|piece|story|article)\b")
# Choices that are no action.
TALK = {
    "yes": "says yes",
    "no": "says no",
    "greet": "only says hello, thanks or goodbye",
    "talk": "only chats, hesitates or asks your opinion",
}


@dataclass(frozen=True)
class Request:
    text: str
    # The likeliest first.
    names: list[str]
    score: float
    # Of every name.
    scores: Mapping[str, float] = field(default_factory=dict)

    def lead_over(self, name: str) -> float:
        return self.score - self.scores.get(name, 0)


@dataclass(frozen=True)
class Shortlister:
    embedder: "Embeds | None"

    def request(self, text: str, menu: Mapping[str, str], possible: Collection[str]) -> Request:
        """`menu` has a line on each name, which is an example too."""
        scores = _scores(text, _fitted(tuple(sorted(menu.items())), self.embedder))
        every = sorted(scores, key=scores.__getitem__, reverse=True)
        ranked = [name for name in every if name in possible]
        if scores[every[0]] - scores[ranked[0]] > CLEAR_LEAD:
            ranked = every[:1]
        close = [name for name in ranked if scores[name] >= scores[ranked[0]] - MARGIN]
        return Request(text, close[:MOST_NAMES], scores[ranked[0]], scores)

    def named(self, text: str, pieces: Sequence[Piece], figures: Collection[str] = ()) -> list[Piece]:
        """Those that the text could be naming: by number, by a word of the title, or else by its subject.

        `figures` are those of the draft on the table, which a correction may well repeat.
        """
        said, numbers = content_roots(text), called(text) | set(words(text)).difference(figures)
        by_words = [piece for piece in pieces if str(piece.id) in numbers or said & content_roots(piece.title)]
        if by_words or self.embedder is None or len(pieces) < 2:
            return by_words
        with contextlib.suppress(ServiceError):
            vectors = self.embedder.embed([text, *(piece.title for piece in pieces)])
            nearness = vectors[1:] @ vectors[0]
            return [pieces[nearness.argmax()]] if nearness.max() >= NEAR_A_TITLE else []
        return []


def _scores(text: str, similarity: "Similarity") -> dict[str, float]:
    """People wrap a request in reasons and chatter, so its likeliest sentence counts too."""
    whole = {likeness.name: likeness.score for likeness in similarity.rank(text)}
    sentences = sentences_by_line(text)
    if not 1 < len(sentences) <= MOST_SENTENCES:
        return whole
    by_name = defaultdict(list)
    for likeness in (likeness for sentence in sentences for likeness in similarity.rank(sentence)):
        by_name[likeness.name].append(likeness.score)
    # One request makes a message a request. It is only talk if all of it is.
    parts = {name: fmean(scores) if name in ONLY_TALK else max(scores) for name, scores in by_name.items()}
    return {name: (1 - BY_SENTENCE) * whole[name] + BY_SENTENCE * parts[name] for name in whole}


def plainly_names(text: str, name: str) -> bool:
    """One shared word, such as "first" or "fix", may be there by chance."""
    shared = content_roots(text) & content_roots(name)
    return len(shared) > 1 or bool(shared & called(text))


def called(text: str) -> set[str]:
    """What a piece is called by, as in "#2", "draft 2" and "the chess one"."""
    names = [*AFTER_ITS_KIND.findall(text), *BEFORE_ITS_KIND.findall(text)]
    return {root(name) for name in names} | {in_digits(name.lower()) for name in names}


def cuts(text: str) -> list[tuple[str, str]]:
    """Every way of cutting a short message in two. A longer one is cut only at its punctuation."""
    words = text.split()
    every = range(1, len(words)) if len(words) <= LONGEST_TO_SPLIT else ()
    gaps = [gap for gap in every if len(words) <= CUT_ANYWHERE or not words[gap - 1][-1].isalnum()]
    return [(" ".join(words[:gap]), " ".join(words[gap:])) for gap in gaps]


def may_be_two(first: Request, second: Request, whole: Request) -> bool:
    def is_a_request(half: Request) -> bool:
        as_the_whole = min(whole.score - SLACK, SURE_OF_A_SENTENCE if first.text.endswith((".", "?", "!")) else 1)
        return half.score >= max(SURE if word_count(half.text) > 1 else SURE_OF_ONE_WORD, as_the_whole)

    names = {first.names[0], second.names[0]}
    return is_a_request(first) and is_a_request(second) and len(names - TALK.keys()) == 2


@lru_cache(maxsize=2)
def _fitted(menu: tuple[tuple[str, str], ...], embedder: "Embeds | None") -> "Similarity":
    from crew.text.similarity import Similarity

    sets = [yaml.load(file.read_bytes(), yaml.CSafeLoader) for file in EXAMPLES]
    examples = {name: [line, *(text for found in sets for text in found.get(name, []))] for name, line in menu}
    return Similarity(examples, embedder, keep=True)
