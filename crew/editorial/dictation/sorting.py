"""Whether a sentence belongs in the post. A small model alone takes the heart of a story for an aside."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal, TypeVar

import yaml
from pydantic import BaseModel

from crew.checking.figures import figures
from crew.editorial.dictation.speech import A_LENGTH, INTERRUPTION, REPORTED
from crew.team.prompting import SHIPPED
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, coverage, quote_from, word_count
from crew.text.recent import recent

if TYPE_CHECKING:
    from crew.text.similarity import Embeds, Similarity

EXAMPLES = SHIPPED / "sentences.yaml"
SORTER = "You sort sentences."
# How far a sentence must be ahead of "story" for the examples alone to decide, and for the model to be asked.
SURE, POSSIBLE = 0.45, 0.0
# Three words say too little to be judged as lightly.
FEWEST_WORDS, SURE_OF_A_FEW = 4, 0.7
# A few words make a sentence secret, and the rest of a long one would drown them.
STRETCH = 6
MAY_BE_SECRET, PLAINLY_SECRET, MAY_ASK = 0.33, 0.55, 0.35
FEWEST_OF_A_SECRET = 3
LONGEST_ERRAND, SHARED_WITH_THE_STORY = 14, 0.5
INTERRUPTS, AS_GOOD = 0.2, 0.1
M = TypeVar("M", bound=BaseModel)
SentenceIs = Literal["story", "request", "errand"]


class SecondLook(BaseModel):
    sentence_is: SentenceIs


class Secrecy(BaseModel):
    keep_out_of_the_post: bool


class Interruption(BaseModel):
    interruption: str


@dataclass(frozen=True)
class Sorter:
    staff: Staff
    job: Job
    embedder: "Embeds | None"

    def in_english(self, sentence: str, rest: str = "") -> SentenceIs:
        """`rest` is everything else that was said."""
        kind, lead = self._other_than_story(sentence)
        if A_LENGTH.fullmatch(sentence) and lead > POSSIBLE:
            return "request"
        if self.opens_as_an_errand(sentence) and self.by_the_model(sentence) == "errand":
            return "errand"
        # An errand is soon said, and is about something else.
        is_like_the_story = word_count(sentence) > LONGEST_ERRAND or coverage(sentence, rest) >= SHARED_WITH_THE_STORY
        if kind == "errand" and (is_like_the_story or _has_a_figure(sentence)) and lead < SURE_OF_A_FEW:
            return "story"
        # The reason that follows a request would drown it.
        if "," in sentence and (opening := self._other_than_story(sentence.partition(",")[0]))[0] == "request":
            kind, lead = ("request", min(opening[1], SURE)) if opening[1] > MAY_ASK and lead < SURE else (kind, lead)
        if word_count(sentence) < FEWEST_WORDS and not INTERRUPTION.search(sentence):
            return kind if lead > SURE_OF_A_FEW else "story"
        return kind if lead > SURE or (lead > POSSIBLE and self.by_the_model(sentence) == kind) else "story"

    def opens_as_an_errand(self, sentence: str) -> bool:
        """What an errand is about may well be in the story too, so its first words are judged alone."""
        kind, lead = self._other_than_story(" ".join(sentence.split()[:STRETCH]))
        return kind == "errand" and lead > SURE

    def by_the_model(self, sentence: str) -> SentenceIs:
        return self._ask(SecondLook, "instruction", sentence).sentence_is

    def says_it_is_secret(self, sentence: str) -> bool:
        # A transcript often hangs "between you and me" on the end of the sentence before, where the model misses it.
        if (last := sentence.rpartition(", ")[2]) != sentence and self._scores(last)["secret"] > PLAINLY_SECRET:
            return True
        parts = (sentence, sentence.partition(", ")[0], sentence.rpartition(", ")[2], *_stretches(sentence))
        may_be = any(self._scores(words)["secret"] > MAY_BE_SECRET for words in parts)
        return may_be and self._ask(Secrecy, "secrecy", sentence).keep_out_of_the_post

    def ends_on_a_sign(self, sentence: str) -> bool:
        """A transcript often puts its full stop between "this is not for print" and what that is said of."""
        last = " ".join(sentence.rpartition(", ")[2].split()[-STRETCH:])
        return not tells_something(last) and self._scores(last)["secret"] > MAY_BE_SECRET

    def interruption_in(self, sentence: str) -> str:
        """Code notices one, the model says where it begins and ends, and the examples must then agree."""
        if not INTERRUPTION.search(sentence) or REPORTED.search(sentence):
            return ""
        words = quote_from(sentence, self._ask(Interruption, "interruption", sentence).interruption)
        # Words lost are worse than an aside left in, so the cut must begin where the speaker breaks off.
        if not (INTERRUPTION.match(words) and FEWEST_WORDS <= word_count(words) < word_count(sentence)):
            return ""
        # The model runs on into the story, so the cut ends at the clause where it is most like an errand.
        cuts = [words[: comma.start()] for comma in re.finditer(",", words)] + [words]
        leads_of = {cut: self._other_than_story(cut) for cut in cuts if word_count(cut) >= FEWEST_WORDS}
        errands = {cut: lead for cut, (kind, lead) in leads_of.items() if kind == "errand" and not _has_a_figure(cut)}
        best = max(errands.values(), default=0.0)
        close = [cut for cut, lead in errands.items() if lead > max(best - AS_GOOD, INTERRUPTS)]
        return close[-1] if close else ""

    def _other_than_story(self, text: str) -> tuple[SentenceIs, float]:
        scores = self._scores(text)
        kind: SentenceIs = "errand" if scores["errand"] > scores["request"] else "request"
        return kind, scores[kind] - scores["story"]

    def _scores(self, text: str) -> dict[str, float]:
        return _scores(text, self.embedder)

    def _ask(self, schema: type[M], examples: str, sentence: str) -> M:
        task = self.staff.prompts("instruction", sentence=sentence)
        return self.staff.ask_for(schema, self.job, task, 150, self.staff.prompts.examples(examples), SORTER)


def tells_something(text: str, known: str = "") -> bool:
    """Whether there is more to it than saying that something is secret, and than the words that are `known`."""
    return len(content_roots(text) - content_roots(known) - _words_of_secrecy()) >= FEWEST_OF_A_SECRET


@cache
def _words_of_secrecy() -> set[str]:
    """Those that several examples have. Any other belongs to one example's own secret."""
    uses = Counter(root for example in _examples()["secret"] for root in content_roots(example))
    return {root for root, count in uses.items() if count > 1}


@cache
def _examples() -> dict[str, list[str]]:
    return dict(yaml.load(EXAMPLES.read_bytes(), yaml.CSafeLoader))


def _has_a_figure(words: str) -> bool:
    return any(figure.value != 1 for figure in figures(words))


def _stretches(sentence: str) -> list[str]:
    words = sentence.split()
    return [" ".join(words[start : start + STRETCH]) for start in range(0, len(words) - STRETCH // 2, STRETCH // 2)]


@recent
def _scores(text: str, embedder: "Embeds | None") -> dict[str, float]:
    return {likeness.name: likeness.score for likeness in _fitted(embedder).rank(text)}


@cache
def _fitted(embedder: "Embeds | None") -> "Similarity":
    from crew.text.similarity import Similarity

    return Similarity(_examples(), embedder, keep=True)
