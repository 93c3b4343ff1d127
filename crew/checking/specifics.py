"""The parts of a sentence that can be checked exactly: figures, names, quotations and links."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from text_to_num import alpha2digit

from crew.language import COMMON, URL, WORD, is_word, lemma, root, words

SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
FIGURE = re.compile(
    r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?"
    r"(?:(k|bn|(?-i:M))\b|[ -](thousand|million|billion)\b)?( ?%| per ?cent)?",
    re.I,
)
QUOTATION = re.compile(r'"([^"]+)"|“([^”]+)”|(?<!\w)[\'‘](\w.{10,}?)[\'’](?!\w)')
MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\(\s*<?((?:[^()\s>]|\([^()]*\))*)[^)]*\)")
BARE_DOMAIN = re.compile(r"(?<![\w.+@-])[\w.+@-]{1,100}\.(?:com|org|net|io|gov|edu|dev|app|co\.uk)\b(?:/[\w/-]*)?")
HTML_TAG = re.compile(r"<[a-z][^<>=]{0,200}=[^<>]{0,2000}>|</?(?:script|style)>", re.I)
REPORTS = re.compile(r"\s+(?:found|said|says|reported|estimated|estimates|argued|argues|wrote|claims|announced)\b")
# A capital here starts a clause, and so says nothing about the word.
CLAUSE_START = re.compile(r"(?:^|[.!?:;|—–(\"“‘]|\s['-])[\W_]*$")


@dataclass(frozen=True)
class Specific:
    kind: Literal["figure", "name", "quotation"]
    text: str

    def occurs_in(self, evidence: str) -> bool:
        if self.kind == "figure":
            return self.text in _figures(evidence, smallest_word=0)
        if self.kind == "name":
            return root(self.text) in _roots(evidence) or (
                len(self.text) > 5 and _squash(self.text) in _squash(evidence)
            )
        return all(_squash(part) in _squash(evidence) for part in re.split(r"…|\.\.\.", self.text))


def specifics(sentence: str, *, title_case: bool = False) -> list[Specific]:
    text = URL.sub("", MARKDOWN_LINK.sub(r"\1", re.sub(r"`[^`]*`", "", sentence)))
    # Quotation marks around a word or two are emphasis, not a quotation.
    quotations = [quote for groups in QUOTATION.findall(text) if len(words(quote := "".join(groups))) > 2]
    return [
        # "One" and "two" are mostly grammar.
        *(Specific("figure", figure) for figure in _figures(re.sub(r"(?i)\bthird(ly)?\b", "", text), smallest_word=3)),
        *(Specific("name", name) for name in _names(text, title_case)),
        *(Specific("quotation", quotation) for quotation in quotations),
    ]


def addresses(markdown: str) -> list[str]:
    """Everything that a reader could follow or a browser would load."""
    targets = [target for _, target in MARKDOWN_LINK.findall(markdown)]
    rest = MARKDOWN_LINK.sub(r"\1", markdown)
    targets += HTML_TAG.findall(re.sub(r"(?s)```.*?```|`[^`]*`|<(?=https?:)", "", rest))
    return list(dict.fromkeys([*targets, *URL.findall(rest), *BARE_DOMAIN.findall(URL.sub("", rest))]))


@lru_cache(maxsize=2_000)
def _figures(text: str, smallest_word: int) -> tuple[str, ...]:
    """Each figure in one spelling, so that "2.5 million" and "2,500,000" are the same."""
    text = re.sub(r"(?i)\b(hundreds|thousands|millions|billions)\b", "", text)
    # The scale of a figure in digits is kept from alpha2digit, which would make it a second figure.
    parts = re.split(r"(?i)(\d[ -](?:thousand|million|billion))", text)
    text = "".join(part if n % 2 else alpha2digit(part, "en", smallest_word) for n, part in enumerate(parts))
    figures = []
    for whole, fraction, letter, scale, percent in FIGURE.findall(text):
        value = Decimal(whole.replace(",", "") + fraction) * SCALES.get((letter or scale).lower(), 1)
        figures.append(f"{value.normalize():f}{'%' if percent else ''}")
    return tuple(dict.fromkeys(figures))


def _names(text: str, title_case: bool) -> list[str]:
    names = []
    for match in WORD.finditer(text):
        word = re.sub(r"['’]s$", "", match[0])
        if word.islower() or not word[0].isalpha() or word.upper() == word.lower() or len(word) < 2:
            continue
        if lemma(word).lower() in COMMON - {"may", "us", "who"} or word in ("OK", "AM", "PM"):
            continue
        ambiguous = (title_case or CLAUSE_START.search(text[: match.start()])) and word[1:].islower()
        if not ambiguous or _is_a_name(word) or (REPORTS.match(text, match.end()) and not word.endswith("s")):
            names.append(word)
    return list(dict.fromkeys(names))


def _is_a_name(word: str) -> bool:
    if is_word(word):
        return lemma(word)[0].isupper()
    return not re.search(r"(ing|ly|ed|ness|ful|less|able|tion)s?$|['’]", word)


@lru_cache(maxsize=2_000)
def _roots(text: str) -> frozenset[str]:
    return frozenset(map(root, words(text)))


@lru_cache(maxsize=2_000)
def _squash(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
