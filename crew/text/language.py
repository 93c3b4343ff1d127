"""Words, their roots and links: the small language tools that everything else shares."""

import re
from functools import lru_cache

from crew.text.recent import recent

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
# Brackets belong to an address only in pairs, as in Wikipedia's.
URL = re.compile(r"(?:https?://|www\.)(?:[^\s<>()\[\]\"“”`]|\([^\s<>()]*\))+(?<![.,;:!?'’*_])", re.I)
LANGUAGES = dict(
    pair.split(":")
    for pair in """en:English de:German fr:French es:Spanish it:Italian pt:Portuguese nl:Dutch sv:Swedish da:Danish
    fi:Finnish pl:Polish cs:Czech ro:Romanian hu:Hungarian el:Greek tr:Turkish ru:Russian uk:Ukrainian no:Norwegian
    ca:Catalan ar:Arabic he:Hebrew hi:Hindi id:Indonesian vi:Vietnamese th:Thai
    ko:Korean ja:Japanese zh:Chinese""".split()  # noqa: SIM905
)
LEMMATISED = list(LANGUAGES)[:18]
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
COMMON = frozenset(
    """a about after again all also an and any as at be because before both but by can could do down each even
    every for from get go have he her here him his how i if in into it its just like make may me might more most
    much must my no not now of off on once one only or other our out over own really same she should so some such
    than that the their them then there these they thing this those through to too under up us very we well what
    when where which while who why will with would you your""".split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    return WORD.findall(text)


def word_count(text: str) -> int:
    # Chinese and Japanese have no spaces, and run at about two characters a word.
    return len(words(text)) + len(re.findall(r"[\u3040-\u30ff\u4e00-\u9fff]", text)) // 2


@lru_cache(maxsize=50_000)
def lemma(word: str) -> str:
    """The dictionary form, which keeps a capital only if the word is a name: "Wrote" gives "write"."""
    import simplemma

    return simplemma.lemmatize(re.sub(r"['’](s|ll|ve|re|d|m)$", "", word.lower()) or word, lang="en", low_memory=True)


@lru_cache(maxsize=50_000)
def root(word: str) -> str:
    """What a word's inflections have in common: "wrote", "writing" and "writes" share one."""
    import snowballstemmer

    return str(snowballstemmer.stemmer("english").stemWord(lemma(word).lower()))


def is_word(word: str, language: str = "en") -> bool:
    import simplemma

    return simplemma.is_known(word.lower() or "a", lang=language if language in LEMMATISED else "en", low_memory=True)


def detect_language(text: str, usual: str = "en") -> str:
    """`usual`, unless the text is long enough to be sure of another."""
    tokens = [word.lower() for word in words(text)[:200]]
    if word_count(text) < 8 or (usual == "en" and sum(word in COMMON for word in tokens) > len(tokens) / 4):
        return usual
    import py3langid

    (best, score), *others = py3langid.rank(text[:2000])
    return str(best) if best in LANGUAGES and score - dict(others).get(usual, score) > 15 else usual


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if lemma(word).lower() not in COMMON]


@recent
def content_roots(text: str) -> frozenset[str]:
    return frozenset(map(root, content_words(text)))


def shared_roots(text: str, other: str) -> frozenset[str]:
    """What two texts have in common, beyond the little words of whichever language they are in."""
    shared = content_roots(text) & content_roots(other)
    language = detect_language(f"{text} {other}") if shared else "en"
    if language == "en":
        return shared
    from stopwordsiso import stopwords

    little = stopwords(language)
    return shared & {root(word) for word in words(text) if word.lower() not in little}


def coverage(text: str, evidence: str) -> float:
    """The share of the text's content words that the evidence has too."""
    roots = content_roots(text)
    return len(roots & content_roots(evidence)) / len(roots) if roots else 0.0


def links(text: str) -> list[str]:
    return list(dict.fromkeys(URL.findall(text)))


def shorten(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1].rsplit(" ", 1)[0] + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quote_from(said: str, quote: str) -> str:
    """The stretch of `said` that has the quotation's words in their order, or nothing if there is none."""
    wanted = [word.casefold().replace("’", "'") for word in words(quote)]
    found = list(WORD.finditer(said))
    theirs = [word[0].casefold().replace("’", "'") for word in found]
    for start in range(len(found) if wanted else 0):
        if theirs[start : start + len(wanted)] == wanted:
            # As the quotation has it, so that a closing quotation mark is not lost.
            exact = said.lower().find(quote.strip().lower())
            if exact >= 0:
                return said[exact : exact + len(quote.strip())]
            return said[found[start].start() : found[start + len(wanted) - 1].end()]
    return ""


def listed(value: object) -> list[str]:
    """The items of a list in front matter, which may also be one text with commas."""
    items = value if isinstance(value, list | tuple) else str(value or "").split(",")
    return [text for item in items if item is not None and (text := str(item).strip().removeprefix("#"))]
