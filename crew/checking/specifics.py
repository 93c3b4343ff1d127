"""The parts of a sentence that can be checked exactly: figures, dates, names, quotations and links."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from crew.checking.figures import MONTHS, Figure, figures
from crew.text.language import COMMON, URL, WORD, content_roots, is_word, lemma, root, words

QUOTATION = re.compile(r'"([^"]+)"|“([^”]+)”|(?<!\w)[\'‘](\w.{10,300}?)[\'’](?!\w)')
MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\(\s*<?((?:[^()\s>]|\([^()]*\))*+)(?:[^()]|\([^()]*\))*+\)")
BARE_DOMAIN = re.compile(r"(?<![\w.+@-])[\w.+@-]{1,100}\.(?:com|org|net|io|gov|edu|dev|app|co\.uk)\b(?:/[\w/-]*)?")
HTML_TAG = re.compile(r"<[a-z][^<>=]{0,200}=[^<>]{0,2000}>|</?(?:script|style)>", re.I)
ACTS = re.compile(
    r"\s+(?:found|said|says|reported|estimated|estimates|argued|argues|wrote|claims|announced|bought|acquired|launched)\b"
)
# A capital here starts a clause, and so says nothing about the word.
CLAUSE_START = re.compile(r"(?:^|[.!?:;|—–(\"“‘]|\s['-])[\W_]{0,8}$")
CLAUSE_BREAK = re.compile(
    r"[;\n]|[.,] |\b(?:while|whereas|but|and|compared (?:with|to)|versus|against)\b(?! \d+(?:\W|$))"
)


@dataclass(frozen=True)
class Specific:
    kind: Literal["figure", "name", "quotation"]
    text: str
    figure: Figure | None = None

    def occurs_in(self, evidence: str) -> bool:
        if self.figure:
            return self.figure in _distinct(evidence) or any(map(self.figure.reports, _distinct(evidence)))
        if self.kind == "quotation":
            return all(_squash(part) in _squash(evidence) for part in re.split(r"…|\.\.\.|\[.*?\]", self.text))
        if root(self.text) in _roots(evidence) or (len(self.text) > 4 and _squash(self.text) in _squash(evidence)):
            return True
        month = self.text.lower() in MONTHS and (
            self.text[:3].lower() in _roots(evidence) or any(f.unit == self.text.lower() for f in figures(evidence))
        )
        return month or _is_akin(self.text, evidence)


def specifics(sentence: str, *, title_case: bool = False, language: str = "en") -> list[Specific]:
    text = URL.sub("", MARKDOWN_LINK.sub(r"\1", re.sub(r"`[^`]*`", "", sentence)))
    # Quotation marks around a word or two are emphasis, not a quotation.
    quotations = [quote for groups in QUOTATION.findall(text) if len(words(quote := "".join(groups))) > 2]
    return [
        *(Specific("figure", figure.text, figure) for figure in _distinct(text) if not _is_grammar(figure, text)),
        *(Specific("name", name) for name in _names(text, title_case, language)),
        *(Specific("quotation", quotation) for quotation in quotations),
    ]


def mix_ups(sentence: str, evidence: str) -> list[str]:
    """Where every part is in the evidence, but put together otherwise."""
    found = []
    clauses = [(content_roots(clause), _distinct(clause)) for clause in CLAUSE_BREAK.split(evidence)]
    for clause in CLAUSE_BREAK.split(sentence):
        subject = {word for word in content_roots(clause) if word.isalpha()}
        for figure in (figure for figure in _distinct(clause) if len(figures(clause)) == 1 or figure.value in (1, 2)):
            holders = [len(subject & roots) for roots, theirs in clauses if any(map(figure.reports, theirs))]
            rivals = [
                (len(subject & roots), other) for roots, theirs in clauses for other in theirs if figure.rivals(other)
            ]
            if _is_grammar(figure, clause):
                rival = next((other for _, other in rivals if figure.noun and other.noun == figure.noun), None)
                found += [f"the source has “{rival.text}”, not “{figure.text}”"] if rival and not holders else []
            elif holders and len(figures(clause)) == 1 and not figure.is_a_date:
                closer = [
                    other
                    for shared, other in rivals
                    if shared > max(holders) and (figure.unit or other.noun == figure.noun)
                ]
                found += [
                    f"the source gives “{figure.text}” for something else, and “{other.text}” for this"
                    for other in closer[:1]
                ]
    for first, last in re.findall(r"\b(?=([A-Z][a-z]+) ([A-Z][a-z]+)\b)", sentence):
        apart = not re.search(
            rf"\b{first} (?:\S+ ){{0,2}}{last}\b(?<!and {last})", evidence.replace(" and ", " and the other ")
        )
        if (
            apart
            and _is_a_name(first)
            and re.search(rf"\b{first} [A-Z]", evidence)
            and re.search(rf"[A-Z][a-z]+ {last}\b", evidence)
        ):
            found.append(f"the name “{first} {last}” is put together from two others")
    return found


def addresses(markdown: str) -> list[str]:
    """Everything that a reader could follow or a browser would load."""
    targets = [target for _, target in MARKDOWN_LINK.findall(markdown)]
    rest = MARKDOWN_LINK.sub(r"\1", markdown)
    targets += HTML_TAG.findall(re.sub(r"(?s)```.*?```|`[^`]*`|<(?=https?:)", "", rest))
    return list(dict.fromkeys([*targets, *URL.findall(rest), *BARE_DOMAIN.findall(URL.sub("", rest))]))


def _is_grammar(figure: Figure, text: str) -> bool:
    """ "One" and "two" in words are seldom counts, so they fail only against a rival."""
    return figure.value in (1, 2) and not re.search(rf"(?<![\d.]){figure.value}(?![\d.]\d)", text)


def _names(text: str, title_case: bool, language: str) -> list[str]:
    names = []
    for match in WORD.finditer(text):
        word = re.sub(r"['’]s$", "", match[0])
        if word.islower() or not word[0].isalpha() or word.upper() == word.lower() or len(word) < 2:
            continue
        if lemma(word).lower() in COMMON - {"may", "us", "who"} or word in ("OK", "AM", "PM", "Mr", "Mrs", "Ms", "Dr"):
            continue
        # German gives every noun a capital.
        unsure = title_case or language == "de" or CLAUSE_START.search(text, max(0, match.start() - 12), match.start())
        acts = ACTS.match(text, match.end()) and not word.endswith("s")
        if not (unsure and word[1:].islower()) or acts or _is_a_name(word, language):
            names.append(word)
    return list(dict.fromkeys(names))


def _is_a_name(word: str, language: str = "en") -> bool:
    if language != "en":
        return is_word(word) and lemma(word)[0].isupper() and not is_word(word, language)
    if is_word(word):
        return lemma(word)[0].isupper()
    return not re.search(r"(ing|ly|ed|ness|ful|less|able|tion)s?$|['’]", word)


def _is_akin(name: str, evidence: str) -> bool:
    """Such as "German" for Germany, or "UN" for United Nations."""
    if name.isupper():
        return bool(re.search(r"\b" + r"(?:\.|[a-z]+ (?:[a-z]+ )?)".join(map(re.escape, name)), evidence))
    stem = re.sub(r"(ians?|ans?|ish|ese|ia|[aeiy])$", "", name)
    return len(stem) > 3 and bool(re.search(rf"\b{re.escape(stem)}(ians?|ans?|ish|ese|ia|[aeiy]|any)?\b", evidence))


@lru_cache(maxsize=2_000)
def _distinct(text: str) -> dict[Figure, None]:
    """In order, and quick to look up: a table can hold thousands."""
    return dict.fromkeys(figures(text))


@lru_cache(maxsize=2_000)
def _roots(text: str) -> frozenset[str]:
    return frozenset(map(root, words(text)))


@lru_cache(maxsize=2_000)
def _squash(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.casefold()))
