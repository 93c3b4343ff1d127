"""Figures in a text, with their units, and whether one honestly reports another."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from text_to_num import alpha2digit

from crew.text.language import COMMON, root

SCALES = {
    "k": 10**3,
    "thousand": 10**3,
    "m": 10**6,
    "million": 10**6,
    "bn": 10**9,
    "billion": 10**9,
    "trillion": 10**12,
}
SPELLINGS = """% percent pct; $ dollar usd; £ pound gbp lb lbs; € euro eur; ¥ yen; cent; second sec; minute min;
    hour hr h; day; week; month; year yr; decade; century; millimetre millimeter mm; centimetre centimeter cm;
    metre meter m; kilometre kilometer km; mile mi; foot ft feet; inch; yard; milligram mg; gram g; kilogram kilo kg;
    ton tonne; ounce oz; millilitre milliliter ml; litre liter l; gallon; acre; hectare ha; degree °; celsius °c;
    fahrenheit °f; kilobyte kb;
    megabyte mb; gigabyte gb; terabyte tb; watt w; kilowatt kw; megawatt mw; gigawatt gw; kwh; mwh; mph; kph;
    january jan; february feb; march mar; april apr; may; june jun; july jul; august aug; september sep sept;
    october oct; november nov; december dec"""
UNITS = {name: names.split()[0] for names in SPELLINGS.split(";") for name in names.split()}
MONTHS = list(dict.fromkeys(UNITS.values()))[-12:]
FIGURE = re.compile(
    r"""(?P<hedge>\b(?:about|around|roughly|some|approximately|nearly|almost|over|more\ than|at\ least|under|less\ than
            |fewer\ than|up\ to)\ )?
        (?:(?P<before>[$£€¥]|(?-i:[A-Z][a-z]{2,8})\.?(?=\ \d\d?(?:st|nd|rd|th)?\b))\ ?)?
        (?P<minus>(?<![\w%)])[-−]|\bminus\ )?(?<![\w.])
        (?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,30}(?:\.\d+){0,4})(?P<ordinal>st|nd|rd|th)?
        (?:(?P<letter>k|bn|(?-i:M)|m(?(before)|(?=\ (?!long|high|wide|tall|deep))))\b
            |[ -](?P<scale>thousand|million|billion|trillion)\b)?
        (?=[ -]?(?:of\ (?=(?-i:[A-Z])))?(?P<unit>%|°[CF]?|degrees\ (?:celsius|fahrenheit)|per\ cent|[^\W\d]+)|)""",
    re.I | re.X,
)
LARGER_UNITS = [
    ("kilogram", "gram", 1000),
    ("kilometre", "metre", 1000),
    ("litre", "millilitre", 1000),
    ("hour", "minute", 60),
    ("year", "month", 12),
    ("week", "day", 7),
    ("celsius", "degree", 1),
    ("fahrenheit", "degree", 1),
]
CONVERSIONS = {(large, small): Decimal(ratio) for large, small, ratio in LARGER_UNITS}
CONVERSIONS |= {(small, large): 1 / ratio for (large, small), ratio in CONVERSIONS.items()}
CLOSE = Decimal("0.1")


@dataclass(frozen=True)
class Figure:
    text: str
    value: Decimal | str
    # A known unit, else nothing. `noun` is whatever word follows.
    unit: str
    noun: str
    hedge: str
    # The last digit that was given: 100,000 for "2.5 million".
    step: Decimal

    def reports(self, source: "Figure") -> bool:
        """The same figure, or an honest rounding of it."""
        if ratio := CONVERSIONS.get((source.unit, self.unit)):
            return isinstance(source.value, Decimal) and self.reports(
                replace(source, value=source.value * ratio, unit=self.unit)
            )
        if (self.unit != source.unit and self.unit and source.unit) or (self.unit == "%") != (source.unit == "%"):
            return False
        if self.value == source.value or isinstance(self.value, str) or isinstance(source.value, str):
            return self.value == source.value
        if self.is_a_date or source.is_a_date:
            return False
        gap = source.value - self.value
        if self.hedge in ("over", "more than", "at least"):
            return 0 < gap <= abs(self.value) * CLOSE * 3
        if self.hedge in ("under", "less than", "fewer than", "up to", "nearly", "almost"):
            return 0 < -gap <= abs(self.value) * CLOSE
        # "About 400" reports 412, and "2.5 million" reports 2,470,000. A bare 400 does not report 412.
        step = Decimal(10) ** int(self.value.normalize().as_tuple().exponent) if self.hedge else self.step
        return abs(gap) <= min(step / 2, abs(self.value) * CLOSE)

    @property
    def is_a_date(self) -> bool:
        return self.unit in MONTHS or bool(re.fullmatch(r"(1\d|20)\d\d", self.text))

    def rivals(self, other: "Figure") -> bool:
        """They count the same kind of thing, and differ."""
        alike = self.unit == other.unit and (bool(self.unit) or self.is_a_date == other.is_a_date)
        return alike and not self.reports(other)


@lru_cache(maxsize=2_000)
def figures(text: str) -> tuple[Figure, ...]:
    text = _in_digits(text)
    matches, found = list(FIGURE.finditer(text)), []
    for match in matches:
        digits, word = (
            match["digits"].replace(",", ""),
            (match["unit"] or "").lower().replace("per cent", "%").removeprefix("degrees "),
        )
        before = UNITS.get((match["before"] or "").lower().rstrip("."), "")
        before = before if before in (*MONTHS, *"$£€¥") else ""
        scale = SCALES.get((match["letter"] or match["scale"] or "").lower(), 1)
        unit = before or UNITS.get(word) or UNITS.get(word.removesuffix("s")) or UNITS.get(root(word or "a"), "")
        unit = "" if unit in MONTHS and not before and (match["unit"].islower() or len(digits) > 2) else unit
        value: Decimal | str = digits
        step = Decimal(scale)
        if digits.count(".") < 2:
            value = Decimal(digits) * scale * (-1 if match["minus"] else 1)
            step = step.scaleb(-len(digits.partition(".")[2]))
        shown = text[
            match.start("before") if before else match.start("minus" if match["minus"] else "digits") : match.end()
        ]
        if unit and not before:
            shown += "%" if unit == "%" else f" {match['unit']}"
        noun = "" if not word or word in COMMON else root(word)
        found.append(Figure(shown, value, unit, noun, (match["hedge"] or "").lower().strip(), step))
    # In "10 to 20 percent", the 10 is a percentage too.
    for n in range(len(found) - 1):
        if not found[n].unit and re.fullmatch(r" ?(to|and|or|-|–) ?", text[matches[n].end() : matches[n + 1].start()]):
            found[n] = replace(found[n], unit=found[n + 1].unit)
    return tuple(found)


def _in_digits(text: str) -> str:
    text = re.sub(r"(?i)\b(hundreds|thousands|millions|billions|first|second(?!s)|third|firstly|thirdly)\b", " ", text)
    text = re.sub(r"(?i)\bhalf a dozen\b", "6", re.sub(r"(?i)(?<!half )\ba dozen\b", "12", text))
    text = re.sub(
        r"\b(\d{4})-(\d\d)-(\d\d)\b", lambda d: f"{int(d[3])} {MONTHS[(int(d[2]) - 1) % 12].title()} {d[1]}", text
    )
    # The scale of a figure in digits is kept from alpha2digit, which would make it a second figure.
    parts = re.split(r"(?i)(\d[ -](?:thousand|million|billion|trillion))", text)
    text = "".join(part if n % 2 else _words_in_digits(part) for n, part in enumerate(parts))
    text = re.sub(r"\b([1-9]|1[01])(:\d\d)? ?p\.?m\b", lambda time: f"{int(time[1]) + 12}{time[2] or ':00'}", text)
    text = re.sub(r"\b1 in ([2-9]|10|20)\b", lambda share: f"about {100 // int(share[1])}%", text)
    return re.sub(r"(\d+) and a half\b", r"\1.5", text)


def _words_in_digits(text: str) -> str:
    digits: str = alpha2digit(text, "en", 0)
    # A year as it is spoken: "twenty nineteen".
    return re.sub(r"\b(19|20) (\d\d)\b", lambda year: year[0] if year[0] in text else year[1] + year[2], digits)
