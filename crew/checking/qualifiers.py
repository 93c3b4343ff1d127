"""The English words around a figure that change what it says: a bound, a period, and "by" or "to"."""

import re

ABOVE = ("over", "more than", "at least", "no less than", "no fewer than", "no earlier than", "above", "a minimum of")
BELOW = ("under", "less than", "fewer than", "up to", "at most", "no more than", "no later than", "no longer than")
JUST_BELOW = ("below", "a maximum of", "nearly", "almost")
NEAR = ("about", "around", "roughly", "some", "approximately", "maybe", "close to")
HEDGES = "|".join(map(re.escape, (*ABOVE, *BELOW, *JUST_BELOW, *NEAR)))
# Up to three words may stand between a figure and what qualifies it.
BETWEEN = r"%?(?: ?[^\W\d]+){0,3}?"
BOUND_AFTER = re.compile(
    rf"(?i){BETWEEN},? (?:(or more|or over|minimum|at (?:the )?(?:very )?least|at the earliest)"
    r"|or less|or fewer|or under|max|maximum|tops|at (?:the )?(?:very )?most|at the latest)\b(?! ?\d| of)"
)
PERIODS = {"hourly": "hour", "daily": "day", "nightly": "day", "night": "day", "weekly": "week", "monthly": "month"}
PERIODS |= {"yearly": "year", "annually": "year", "annum": "year"}
PERIOD = re.compile(
    rf"(?i){BETWEEN}(?:(?: (?:an?|per|each|every) |/)(hour|day|night|week|month|quarter|year|annum)"
    r"| (hourly|daily|nightly|weekly|monthly|yearly|annually))\b(?! (?:ago|later|earlier|before|after))"
)
CHANGES = (
    r"r[io]sen?|rises?|rising|f[ae]ll\w*|gr[eo]w\w*|drop\w*|(?:in|de)creas\w+|reduc\w+|cuts?|shr[aiu]nk\w*|lower\w*"
    r"|rais\w+|climb\w*|jump\w*|slipp?\w*|dimm?\w*|trimm?\w*|up|down|sav\w+|lost|gained|added|went|gone"
)
# "Rose 4%" means by 4%.
CHANGE = re.compile(rf"(?i)\b(?:(?:{CHANGES})\b[^.;]{{0,50}}\b(by|to|from)|rose|risen|fell|fallen|grew|grown) $")
DIFFERENCE_BEFORE = re.compile(rf"(?i)\b(?:{CHANGES})(?: of| me| us)? $")
DIFFERENCE_AFTER = re.compile(rf"(?i){BETWEEN} (?:more|less|fewer|off|extra|[a-z]+er|{CHANGES})\b")


def direction(hedge: str) -> int:
    """Above the figure, below it, or neither."""
    return (hedge in ABOVE) - (hedge in (*BELOW, *JUST_BELOW))


def bound_after(text: str, end: int) -> str:
    found = BOUND_AFTER.match(text, end)
    return "" if found is None else "at least" if found[1] else "at most"


def period_after(text: str, end: int) -> str:
    word = (found[1] or found[2]).lower() if (found := PERIOD.match(text, end)) else ""
    return PERIODS.get(word, word)


def change_before(text: str, start: int) -> str:
    """ "by", "to" or "from", if the figure tells of a change."""
    found = CHANGE.search(text, max(0, start - 70), start)
    return (found[1] or "by").lower() if found else ""


def may_be_a_difference(text: str, start: int, end: int) -> bool:
    return bool(DIFFERENCE_BEFORE.search(text, max(0, start - 20), start) or DIFFERENCE_AFTER.match(text, end))
