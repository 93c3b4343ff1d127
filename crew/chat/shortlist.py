"""Narrows what a message may ask for to a few names, by its likeness to example requests.

Shown all that is possible, a model of two billion parameters picks badly. Among a few, it does well.
"""

import contextlib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import yaml

from crew.team.prompting import SHIPPED
from crew.text.language import content_roots, word_count
from integrations.errors import ServiceError
from memory.records import Piece

if TYPE_CHECKING:
    from crew.chat.similarity import Embeds, Similarity

EXAMPLES = SHIPPED / "requests.yaml"
MOST_NAMES = 4
# How far behind the likeliest a name may be.
MARGIN = 0.06
# Where a second request could begin. Whether one does is for the examples to say.
JOINT = re.compile(r"(?i)[,.;!?]? (?:(?:and|then|also|und|dann|y|luego|et|puis|e|depois) )+|[,.;!?] ")
LONGEST_TO_SPLIT = 35
# Each half of a message must be this like its examples to count as a request of its own.
SURE, SURE_OF_ONE_WORD = 0.3, 0.8
# And it may be this much less sure than the whole.
SLACK = 0.1
# How close in meaning a request must be to a title to be naming it.
NEAR_A_TITLE = 0.25
# With this lead, a name that is not possible now is what was meant, and the next best is no substitute.
CLEAR_LEAD = 0.15
NO_REQUESTS = ("talk", "greet", "yes", "no")


@dataclass(frozen=True)
class Request:
    text: str
    # The likeliest first.
    names: list[str]
    score: float


@dataclass(frozen=True)
class Shortlister:
    embedder: "Embeds | None"

    def requests(self, text: str, menu: Mapping[str, str], possible: Collection[str]) -> list[Request]:
        """One, or two if the message plainly holds two. `menu` has a line on each name, which is an example too."""
        similarity = _fitted(tuple(sorted(menu.items())), self.embedder)

        def request(words: str) -> Request:
            every = similarity.rank(words)
            ranked = [likeness for likeness in every if likeness.name in possible]
            if every[0].score - ranked[0].score > CLEAR_LEAD:
                ranked = every[:1]
            close = [likeness.name for likeness in ranked if likeness.score >= ranked[0].score - MARGIN]
            return Request(words, close[:MOST_NAMES], ranked[0].score)

        joints = JOINT.finditer(text) if word_count(text) <= LONGEST_TO_SPLIT else ()
        pairs = ([request(text[: joint.start()]), request(text[joint.end() :])] for joint in joints)
        whole = request(text)
        separate = (pair for pair in pairs if _are_separate(pair, whole))
        return max(separate, key=lambda pair: min(half.score for half in pair), default=[whole])

    def named(self, text: str, pieces: Sequence[Piece]) -> list[Piece]:
        """Those that the text could be naming: by number, by a word of the title, or else by its subject."""
        said = content_roots(text)
        by_words = [piece for piece in pieces if str(piece.id) in said or said & content_roots(piece.title)]
        if by_words or self.embedder is None or len(pieces) < 2:
            return by_words
        with contextlib.suppress(ServiceError):
            vectors = self.embedder.embed([text, *(piece.title for piece in pieces)])
            nearness = vectors[1:] @ vectors[0]
            return [pieces[nearness.argmax()]] if nearness.max() >= NEAR_A_TITLE else []
        return []


def _are_separate(pair: list[Request], whole: Request) -> bool:
    def is_a_request(half: Request) -> bool:
        sure = max(SURE if word_count(half.text) > 1 else SURE_OF_ONE_WORD, whole.score - SLACK)
        return half.score >= sure and half.names[0] not in NO_REQUESTS

    return all(map(is_a_request, pair)) and pair[0].names[0] != pair[1].names[0]


@lru_cache(maxsize=2)
def _fitted(menu: tuple[tuple[str, str], ...], embedder: "Embeds | None") -> "Similarity":
    from crew.chat.similarity import Similarity

    examples = yaml.load(EXAMPLES.read_text(encoding="utf-8"), yaml.CSafeLoader)
    return Similarity({name: [line, *examples.get(name, [])] for name, line in menu}, embedder, keep=True)
