"""Figures in a text, with their units and the words that change them, and whether one honestly reports another."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from crew.checking import qualifiers
from crew.checking.amounts import MONTHS, in_digits
from crew.checking.units import CURRENCIES, UNITS, converted
from crew.text.language import COMMON, detect_language, root
from crew.text.recent import recent

SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
SCALES |= {"trillion": 10**12}
FIGURE = re.compile(
    rf"""(?:\b(?P<hedge>{qualifiers.HEDGES})\ )?
        (?:(?P<before>[$£€¥]|(?-i:[A-Z][a-z]{{2,8}})\.?(?=\ \d\d?(?:st|nd|rd|th)?\b))\ ?)?
        (?P<minus>(?<![\w%)])[-−]|(?<!\d\ )\bminus\ )?(?<![\w.])
        (?P<digits>\d{{1,30}}(?:\.\d+){{0,4}})(?P<ordinal>st|nd|rd|th)?
        (?:(?:/|\ in\ (?:every\ )?|\ out\ of\ (?:every\ )?)(?P<whole>[1-9]\d{{0,2}}|10+)\b(?![./]\d|\ ?%))?
        (?:(?P<letter>k|bn|(?-i:M)|m(?(before)|(?=\ (?!long|high|wide|tall|deep))))\b
            |[ -](?P<scale>thousand|million|billion|trillion)\b)?
        (?=[ -]?(?:of\ (?=(?-i:[A-Z])))?
            (?P<unit>[%$£€¥]|°[CF]?|degrees\ (?:celsius|fahrenheit)|per\ cent|[^\W\d]+)|)""",
    re.I | re.X,
)
IMPLIED = re.compile(r"(?i)\b(?:an?|last|past) ([a-z]+)\b|\b(half|halved?)\b|\b(twice|doubled?|couple|pair|both)\b")
CLOCK = re.compile(r"\b(\d\d?)(?::\d*)? ?(p\.?m\b)|\b(1[3-9]|2[0-3]):")
CLOSE = Decimal("0.1")
# In percentage points: "three quarters" does not report 69%.
CLOSE_FOR_A_SHARE = Decimal("3.5")


@dataclass(frozen=True)
class Figure:
    text: str
    value: Decimal | str
    # A known unit, else nothing. `noun` is whatever word follows.
    unit: str = ""
    noun: str = ""
    hedge: str = ""
    # The last digit that was given: 100,000 for "2.5 million".
    step: Decimal = Decimal(1)
    # "week", for "£40 a week".
    period: str = ""
    # "by", "to" or "from", if it tells of a change.
    change: str = ""
    # As in "40 fewer" or "a 4% rise", which may back a change "by".
    may_be_a_difference: bool = False
    # For "four in ten", whose value is then a percentage.
    parts: tuple[Decimal, ...] = ()

    def reports(self, source: "Figure") -> bool:
        return self.has_the_size_of(source) and not self.is_turned_from(source)

    def has_the_size_of(self, source: "Figure") -> bool:
        """The same amount, or an honest rounding of it."""
        gap = self._gap_to(source)
        if gap is None or isinstance(self.value, str):
            return gap is not None
        if not gap or self.is_a_date or source.is_a_date:
            return not gap
        if qualifiers.direction(self.hedge) > 0:
            return 0 < gap <= abs(self.value) * CLOSE * 3
        if qualifiers.direction(self.hedge) < 0:
            return 0 < -gap <= abs(self.value) * CLOSE * 2
        # "About 400" reports 412, and "2.5 million" reports 2,470,000. A bare 400 does not report 412.
        step = Decimal(10) ** int(self.value.normalize().as_tuple().exponent) if self.hedge else self.step
        step = max(step, Decimal(2)) if source.parts else step
        return abs(gap) <= min(CLOSE_FOR_A_SHARE if self.parts else step / 2, abs(self.value) * CLOSE)

    def is_turned_from(self, source: "Figure") -> bool:
        """The words around it make it another fact."""
        if self.period and source.period and self.period != source.period:
            return True
        if self.change == "by" and not self.is_a_date and not (source.change == "by" or source.may_be_a_difference):
            # A bare percentage is as often a change as a level.
            return bool(source.change) or self.unit != "%"
        if self.change in ("to", "from") and source.change and source.change != self.change:
            return True
        if self._gap_to(source):
            return False
        is_opposite = qualifiers.direction(self.hedge) * qualifiers.direction(source.hedge) < 0
        return is_opposite or (self.hedge in ("more than", "less than", "fewer than") and not source.hedge)

    def _gap_to(self, source: "Figure") -> Decimal | None:
        """In this one's unit. None if they cannot be compared."""
        if isinstance(self.value, str) or isinstance(source.value, str):
            return Decimal(0) if self.value == source.value else None
        value = converted(source.value, source.unit, self.unit)
        if value is None:
            return source.value - self.value if self.is_comparable_to(source) else None
        return value - self.value

    def is_comparable_to(self, other: "Figure") -> bool:
        """A figure with no unit may be in any, but a percentage is never a count."""
        return self.unit == other.unit or (not (self.unit and other.unit) and "%" not in (self.unit, other.unit))

    def rivals(self, other: "Figure") -> bool:
        """They count the same kind of thing, and differ."""
        alike = self.unit == other.unit and (bool(self.unit) or self.is_a_date == other.is_a_date)
        return alike and not self.reports(other)

    @property
    def is_a_date(self) -> bool:
        return self.unit in MONTHS or (len(self.text) == 4 and self.text.isdecimal() and "1500" < self.text < "2100")

    @property
    def in_full(self) -> str:
        return " ".join(filter(None, [self.change, self.hedge, self.text, self.period and f"a {self.period}"]))


@recent
def figures(text: str, language: str = "en") -> tuple[Figure, ...]:
    """Those that a text states."""
    text = in_digits(text, language)
    matches = list(FIGURE.finditer(text))
    found = [_read(match, text) for match in matches]
    for n in range(len(found) - 1):
        # In "10 to 20 percent", the 10 is a percentage too.
        between = text[matches[n].end() : matches[n + 1].start()]
        if not found[n].unit and between.strip() in ("to", "and", "or", "-", "–") and not found[n + 1].parts:
            found[n] = replace(found[n], unit=found[n + 1].unit)
    return tuple(part for figure in found for part in _unless_no_share(figure))


@recent
def given_figures(text: str, language: str = "en") -> dict[Decimal | str, list[Figure]]:
    """Those that a source can back, by value: also the 4 and the 10 of "four in ten", and the 1 of "an hour"."""
    # A source may be in English, where "1.250" is another amount. One that is plainly not has a single reading.
    readings = [language] if language == "en" or detect_language(text) == language else ["en", language]
    stated = [figure for reading in readings for figure in figures(text, reading)]
    found = [*stated, *(Figure(str(part), part, noun=figure.noun) for figure in stated for part in figure.parts)]
    for hour, _, late_hour in CLOCK.findall(in_digits(text)):
        other = int(hour) + 12 if hour else int(late_hour) - 12
        found.append(Figure(str(other), Decimal(other)))
    for unit, half, double in IMPLIED.findall(text):
        if half or double:
            found.append(Figure(half, Decimal(50), "%") if half else Figure(double, Decimal(2)))
        elif UNITS.get(unit) == unit:
            found.append(Figure(f"one {unit}", Decimal(1), unit))
    by_value: dict[Decimal | str, list[Figure]] = {}
    for figure in dict.fromkeys(found):
        by_value.setdefault(figure.value, []).append(figure)
    return by_value


def all_given(text: str, language: str = "en") -> list[Figure]:
    return [figure for same in given_figures(text, language).values() for figure in same]


def _read(match: re.Match[str], text: str) -> Figure:
    digits, word = match["digits"], (match["unit"] or "").lower().replace("per cent", "%").removeprefix("degrees ")
    before = UNITS.get((match["before"] or "").lower().rstrip("."), "")
    before = before if before in (*MONTHS, *CURRENCIES) else ""
    unit = before or UNITS.get(word) or UNITS.get(word.removesuffix("s")) or UNITS.get(root(word or "a"), "")
    unit = "" if unit in MONTHS and not before and (match["unit"].islower() or len(digits) > 2) else unit
    shown = text[match.start("before" if before else "minus" if match["minus"] else "digits") : match.end()]
    if unit and not before:
        shown += "%" if unit == "%" else f" {match['unit']}"
    figure = Figure(
        shown,
        digits,
        unit,
        noun="" if not word or word in COMMON else root(word),
        hedge=(match["hedge"] or "").lower() or qualifiers.bound_after(text, match.end()),
        period=qualifiers.period_after(text, match.end()),
        change=qualifiers.change_before(text, match.start()),
        may_be_a_difference=qualifiers.may_be_a_difference(text, match.start(), match.end()),
    )
    if digits.count(".") > 1:
        return figure
    scale = SCALES.get((match["letter"] or match["scale"] or "").lower(), 1)
    value = Decimal(digits) * scale * (-1 if match["minus"] else 1)
    parts = (value, Decimal(match["whole"])) if match["whole"] else ()
    return replace(figure, value=value, step=Decimal(scale).scaleb(-len(digits.partition(".")[2])), parts=parts)


def _unless_no_share(figure: Figure) -> list[Figure]:
    """ "3 in 10 minutes" and "24/7" are two figures each."""
    if not figure.parts:
        return [figure]
    part, whole = figure.parts
    if 0 < part < whole and not figure.unit:
        return [replace(figure, value=100 * part / whole, unit="%")]
    return [Figure(str(part), part), Figure(str(whole), whole, figure.unit, figure.noun)]
