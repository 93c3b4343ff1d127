"""Amounts as people say and write them, put into one form: digits, with a decimal point and no grouping."""

import re
from collections.abc import Callable

from text_to_num import alpha2digit

from crew.text.recent import recent

MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august", "september"]
MONTHS += ["october", "november", "december"]
SPELT_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "seven": 7, "nine": 9}
PARTS = {"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
NAMED = {"dozen": "12", "fortnight": "2 weeks", "fiver": "£5", "tenner": "£10", "grand": "1000"}
LONG_TIMES = "minute|hour|day|week|month|year"
# After these, "a third" is a share. In "a third child" it is not.
AFTER_A_SHARE = (
    r"(?=\W*$|[,.;:)]| (?:of|in|on|to|and|or|but|more|less|fewer|since|over|had|have|were|are|said|\w+ed)\b)"
)
SCALED = re.compile(r"(?i)(\d[ -](?:thousand|million|billion|trillion))")

SCALED_ABROAD = re.compile(r"(?i)(?<=\d) (?:(mill?[ij]?[oó]e?n\w*|milh(?:ão|ões)|mio\b)|mil[lj]i?ard\w*|mrd\b)")
Rule = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]


def _rules(*rules: tuple[str, str | Callable[[re.Match[str]], str]]) -> list[Rule]:
    return [(re.compile(pattern, re.I), new) for pattern, new in rules]


def _share(found: re.Match[str]) -> str:
    return f"{COUNTS[found[1].lower()]}/{PARTS[found[2].lower()]}"


# What the library would misread, or does not know.
IN_WORDS = _rules(
    (r"\b(?:a )?quarter of an hour\b", "15 minutes"),
    (r"\bthree[ -]quarters of an hour\b", "45 minutes"),
    (r"(?<!and a )\b(?<!and )(?:half an|(?:a )?half)[ -]hour\b", "30 minutes"),
    (rf"\ban? ({LONG_TIMES}) and a half\b", r"1.5 \1s"),
    (r"\ban hour and a quarter\b", "75 minutes"),
    (r"\b(?:a )?quarter of a (million|billion)\b", r"0.25 \1"),
    (r"\bhalf a (million|billion|year|mile|litre|kilo)\b", r"0.5 \1"),
    (r"\bhalf a dozen\b", "6"),
    (r"\ba (?:dozen|fortnight|fiver|tenner|grand(?= a |\W*$|[,.]))\b", lambda found: NAMED[found[0][2:].lower()]),
    (rf"\b({'|'.join(COUNTS)})[ -]({'|'.join(PARTS)})(?:s\b|{AFTER_A_SHARE})", _share),
    (r"\b(?:(?<=by )|(?<=nearly )|(?<=almost )|(?<=than )|(?<=about )|(?<=over )|(?<=under ))half\b(?!-)", "1/2"),
    (r"\b(?:hundreds|thousands|millions|billions|first|second(?!s)|third|firstly|thirdly)\b", " "),
)
IN_DIGITS = _rules(
    (
        r"\b(\d{4})-(0\d|1[0-2])-(\d\d)(?:\b|T)",
        lambda day: f"{int(day[3])} {MONTHS[int(day[2]) - 1].title()} {day[1]}{' ' * day[0].endswith('T')}",
    ),
    (r"\ba (?=\d{3,}\b(?!-))", ""),
    (r"\b(\d+) dozen\b", lambda found: str(12 * int(found[1][:9]))),
    (r"\b(\d+) and a half\b", r"\1.5"),
    (r"\b([\d.]+) grand\b(?! (?!a |an |on |in |for |to |and |of |from |per )[a-z])", r"\1 thousand"),
    (r"\b(\d+) (pound|euro|dollar|quid)s? (\d\d)\b(?![.,]?\d| (?:times|per cent|percent))", r"\1.\3 \2s"),
    (
        r"\b(\d{1,3}) ?h(?:ours?)?,? (?:and )?(\d\d?) ?min(?:ute)?s?\b",
        lambda t: f"{60 * int(t[1]) + int(t[2])} minutes",
    ),
    (r"\bhalf past (\d\d?)\b", r"\1:30"),
    (r"\b(\d\d?)\.(\d\d)(?= ?[ap]\.?m\b)", r"\1:\2"),
    (r"\b0?(\d\d?):00\b(?!:)", r"\1:"),
)
# 13 000, 13'000 and 1,30,000 are each one number.
GROUPED = re.compile(
    r"(?<![\d.,:/])\b\d{1,3}(?:(?:([ \u00a0\u202f\u2009'’])\d{3})(?:\1\d{3})*|(?:,\d\d)*(?:,\d{3})+)(?!\d)"
)
CONTINENTAL = re.compile(r"\b\d{1,3}(?:\.\d{3})+(?:,\d+)?\b|\b\d+,\d\d?\b")


@recent
def in_digits(text: str, language: str = "en") -> str:
    # Before words become digits, or "two 500 g bags" would be one number.
    text = in_plain_digits(text, language)
    if language in SPELT_LANGUAGES:
        parts = SCALED.split(SCALED_ABROAD.sub(lambda found: " million" if found[1] else " billion", text))
        return "".join(part if n % 2 else alpha2digit(part, language) for n, part in enumerate(parts))
    for pattern, new in IN_WORDS:
        text = pattern.sub(new, text)
    # The scale of a figure in digits is kept from the library, which would make it a second figure.
    text = "".join(part if n % 2 else _words_in_digits(part) for n, part in enumerate(SCALED.split(text)))
    for pattern, new in IN_DIGITS:
        text = pattern.sub(new, text)
    return text


def in_plain_digits(text: str, language: str = "en") -> str:
    """Only what was in digits already."""
    if language != "en":
        text = CONTINENTAL.sub(lambda number: number[0].replace(".", "").replace(",", "."), text)
    return GROUPED.sub(lambda number: re.sub(r"\D", "", number[0]), text)


def _words_in_digits(text: str) -> str:
    digits: str = alpha2digit(text, "en", 0)
    # A year as it is spoken: "twenty nineteen".
    return re.sub(r"\b(1[6-9]|20) (\d\d)\b", lambda year: year[0] if year[0] in text else year[1] + year[2], digits)
