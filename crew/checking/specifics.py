"""The parts of a sentence that can be checked exactly: figures, dates, names, quotations and links."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from crew.checking.amounts import MONTHS, in_plain_digits
from crew.checking.figures import Figure, all_given, figures, given_figures
from crew.checking.units import UNITS
from crew.text.language import COMMON, URL, WORD, is_word, lemma, root, words
from crew.text.recent import recent

QUOTATION = re.compile(r'"([^"]+)"|“([^”]+)”|(?<!\w)[\'‘](\w.{10,300}?)[\'’](?!\w)')
MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\(\s*<?((?:[^()\s>]|\([^()]*\))*+)(?:[^()]|\([^()]*\))*+\)")
BARE_DOMAIN = re.compile(r"(?<![\w.+@-])[\w.+@-]{1,100}\.(?:com|org|net|io|gov|edu|dev|app|co\.uk)\b(?:/[\w/-]*)?")
HTML_TAG = re.compile(r"<[a-z][^<>=]{0,200}=[^<>]{0,2000}>|</?(?:script|style)>", re.I)
ACTS = re.compile(
    r"\s+(?:found|said|says|reported|estimated|estimates|argued|argues|wrote|agrees|claims|announced|bought|acquired|launched)\b"
)
# A capital here starts a clause, and so says nothing about the word.
CLAUSE_START = re.compile(r"(?:^|[.!?:;|—–(\"“‘]|\s['-])[\W_]{0,8}$")
# "2. Findings" and "Step 3:" count nothing but the text's own parts.
NUMBERING = re.compile(
    r"(?i)^\W*(?:(?:step|part|chapter|section|table|figure|tip|lesson) \d+"
    r"|\d\d?(?:\.\d\d?)*(?=[.):](?: |$|\*))|\d\d?(?:\.\d\d?)+ (?=(?-i:[A-Z])))"
)
# It is often in title case, like a heading.
BOLD_LABEL = re.compile(r"^\W{0,4}(?:\*\*|__)[^*_]{1,80}(?:[:.](?:\*\*|__)|(?:\*\*|__)(?::|$| [–—-]))|^[^*]{1,80}\*\*$")
NUMBERED_NAME = re.compile(r"\b[A-Z][A-Za-z]+-\d+\b")
MOST_FIGURES_SCANNED = 30
LINK_TITLE = re.compile(r'\]\([^()\s]* +"([^"]*)"\)')


@dataclass(frozen=True)
class Specific:
    kind: Literal["figure", "name", "quotation"]
    text: str
    figure: Figure | None = None

    def occurs_in(self, evidence: str, language: str = "en", *, roughly: bool = True) -> bool:
        """To find a figure `roughly`, rounded or in another unit, takes a look at every figure in the evidence."""
        if figure := self.figure:
            given = given_figures(evidence, language)
            if figure.parts and all(part in given for part in figure.parts):
                return True
            is_short = len(given) <= MOST_FIGURES_SCANNED
            others = all_given(evidence, language) if roughly or is_short else given.get(figure.value, [])
            return any(map(figure.reports, others))
        if self.kind == "quotation":
            return all(_squash(part) in _squash(evidence) for part in re.split(r"…|\.\.\.|\[.*?\]", self.text))
        if root(self.text) in _roots(evidence) or (len(self.text) > 4 and _squash(self.text) in _squash(evidence)):
            return True
        name = UNITS.get(self.text.lower(), "")
        month = name in MONTHS and (name[:3] in _roots(evidence) or any(f.unit == name for f in figures(evidence)))
        return month or _is_akin(self.text, evidence)


@recent
def specifics(sentence: str, *, title_case: bool = False, language: str = "en") -> tuple[Specific, ...]:
    captions = "".join(f". {caption}" for caption in LINK_TITLE.findall(sentence))
    text = URL.sub("", MARKDOWN_LINK.sub(r"\1", re.sub(r"`[^`]*`", "", sentence))) + captions
    label = found[0] if (found := BOLD_LABEL.match(text)) else ""
    names = [*_names(label, True, language), *_names(NUMBERING.sub("", text[len(label) :]), title_case, language)]
    text = NUMBERED_NAME.sub("", NUMBERING.sub("", text))
    # Quotation marks around a word or two are emphasis, not a quotation.
    quotations = [quote for groups in QUOTATION.findall(text) if len(words(quote := "".join(groups))) > 2]
    stated = (figure for figure in dict.fromkeys(figures(text, language)) if not is_grammar(figure, text))
    return (
        *(Specific("figure", figure.text, figure) for figure in stated),
        *(Specific("name", name) for name in dict.fromkeys(names)),
        *(Specific("quotation", quotation) for quotation in quotations),
    )


def addresses(markdown: str) -> list[str]:
    """Everything that a reader could follow or a browser would load."""
    targets = [target for _, target in MARKDOWN_LINK.findall(markdown)]
    rest = MARKDOWN_LINK.sub(r"\1", markdown)
    targets += HTML_TAG.findall(re.sub(r"(?s)```.*?```|`[^`]*`|<(?=https?:)", "", rest))
    return list(dict.fromkeys([*targets, *URL.findall(rest), *BARE_DOMAIN.findall(URL.sub("", rest))]))


def is_in_words(figure: Figure, text: str) -> bool:
    return not set(re.findall(r"\d+", figure.text)) & set(re.findall(r"\d+", in_plain_digits(text)))


def is_grammar(figure: Figure, text: str) -> bool:
    """ "One" and "two" in words are seldom counts, so they fail only against a rival."""
    return figure.value in (1, 2) and is_in_words(figure, text)


def _names(text: str, title_case: bool, language: str) -> list[str]:
    names = []
    for match in WORD.finditer(text):
        word = re.sub(r"['’]s$", "", match[0])
        if word.islower() or not word[0].isalpha() or word.upper() == word.lower() or len(word) < 2:
            continue
        if word.isupper() and word.lower() in UNITS:
            continue
        if lemma(word).lower() in COMMON - {"may", "us", "who"} or word in ("OK", "AM", "PM", "Mr", "Mrs", "Ms", "Dr"):
            continue
        # German gives every noun a capital.
        unsure = title_case or language == "de" or CLAUSE_START.search(text, max(0, match.start() - 12), match.start())
        acts = ACTS.match(text, match.end()) and not word.endswith("s")
        if not (unsure and word[1:].islower()) or acts or is_a_name(word, language):
            names.append(word)
    return list(dict.fromkeys(names))


def is_a_name(word: str, language: str = "en") -> bool:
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


@recent
def _roots(text: str) -> frozenset[str]:
    return frozenset(map(root, words(text)))


@recent
def _squash(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.casefold()))
