"""Times in ISO 8601, or in a small exact grammar that must fit the whole phrase. Any other wording is a model's job."""

import calendar
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache

import regex

from integrations.errors import InputError

DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
PARTS_OF_DAY = {"morning": 9, "noon": 12, "afternoon": 15, "evening": 19}
# As cron marks a weekday of the month.
OF_THE_MONTH = {"first": "#1", "second": "#2", "third": "#3", "fourth": "#4", "last": "L"}
USUAL_TIME = time(9)
FURTHEST_YEARS = 100
EXAMPLES = "Give it as in “Friday at 8” or “15 March at 14:00”, or ask in your own words without the slash."

WEEKDAY = "|".join(f"{day[:3]}(?:{day[3:]})?" for day in DAYS)
MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
NTH = r"(?P<nth>\d\d?)(?:st|nd|rd|th)?"
CLOCK = (
    r"(?:(?:at |(?=\d\d?(?::| ?[ap]\.?m)))(?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>[ap](?:m|\.m\.?))?(?<! )"
    rf"|(?:at )?(?P<part>{'|'.join(PARTS_OF_DAY)}))"
)
SPOKEN_HOURS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|half|quarter"
NAMES_AN_HOUR = rf"o['’]clock|\d:\d\d|\d ?[ap]\.?m\b|\bat (?:\d|(?:{SPOKEN_HOURS})\b)"
DATE = rf"(?:(?P<iso>\d{{4}}-\d\d-\d\d)|(?:{NTH} (?P<month>{MONTH})|(?P<month>{MONTH}) {NTH})(?: (?P<year>\d{{4}}))?)"
DAY = rf"(?:on )?(?:(?P<near>today|tomorrow)|(?P<weekday>{WEEKDAY})|(?:(?P<named>{WEEKDAY}),? )?{DATE})"
DELAY = r"in (?P<count>\d{1,4}|an?) (?:(?P<unit>minute|hour)s?|(?P<unit>day|week|month)s?(?: " + CLOCK + ")?)"
MOMENT = rf"(?:for )?(?:{DAY}(?:,? {CLOCK})?|{CLOCK}(?: {DAY})?|{DELAY})"
PERIOD = (
    rf"(?P<unit>day|weekday|weekend)|(?P<days>(?:{WEEKDAY})(?:(?:,| and) (?:{WEEKDAY}))*)"
    rf"|(?:(?P<weeks>[1-9]\d?) )?(?:(?P<unit>week)s?|(?P<unit>fortnight))(?: on (?P<days>{WEEKDAY}))?"
    rf"|(?P<unit>month)(?: on the (?:{NTH}|(?P<last>last day)"
    rf"|(?P<which>{'|'.join(OF_THE_MONTH)}) (?P<days>{WEEKDAY})))?"
    rf"|year on {NTH} (?P<month>{MONTH})"
)
# In /every a task follows, so the lookahead keeps the unread end of a schedule from passing for its start.
RECURRENCE = (
    rf"(?:every )?(?:(?P<unit>hour)|(?P<part>morning|evening)|(?:{PERIOD})(?: {CLOCK})?)(?! (?:at|on|in|of|and)\b)"
)


@dataclass(frozen=True)
class Recurrence:
    cron: str
    # Cron has no way to say "every second week".
    every_weeks: int = 1


def read_moment(text: str, now: datetime, current: datetime | None = None) -> datetime:
    """Now, or a moment still to come. What the text leaves open, the day or the time, is taken from `current`."""
    if text in ("now", f"{now:%Y-%m-%dT%H:%M}"):
        return now
    try:
        # By way of UTC, so that a time which the clocks skip is echoed as the one that it will be.
        moment = _moment(" ".join(text.split()), now, current).astimezone(UTC).astimezone(now.tzinfo)
    except (ValueError, OverflowError):
        raise InputError(f"There is no such time as “{text}”; give another.") from None
    if moment.timestamp() <= now.timestamp():
        raise InputError(f"{spoken(moment)} has passed; say when instead.")
    if moment.year > now.year + FURTHEST_YEARS:
        raise InputError(f"{spoken(moment)} is too far ahead; check the year.")
    return moment


def read_recurrence(text: str) -> Recurrence:
    """A phrase of the grammar, or five fields of cron."""
    found = _compiled(RECURRENCE).fullmatch(" ".join(text.split()))
    if not found:
        if len(text.split()) != 5 or not (text[0].isdigit() or text[0] == "*"):
            raise InputError(f"I cannot read “{text}” as a schedule; give it as in “every Monday at 8”.")
        return Recurrence(text)
    unit = (found["unit"] or "").lower()
    if unit == "hour":
        return Recurrence("0 * * * *")
    try:
        clock = _clock(found) or USUAL_TIME
    except ValueError:
        raise InputError(f"There is no such time as in “{text}”; give another.") from None
    named = [str((number + 1) % 7) for number, day in enumerate(DAYS) if day[:3] in (found["days"] or "").lower()]
    usual = {"weekday": "1-5", "weekend": "6,0", "week": "1", "fortnight": "1"}.get(unit, "*")
    day_of_month = "L" if found["last"] else found["nth"] or ("1" if unit == "month" else "*")
    if found["which"]:
        day_of_month, named = "*", [named[0] + OF_THE_MONTH[found["which"].lower()]]
    month = _number(found["month"], MONTHS) + 1 if found["month"] else "*"
    cron = f"{clock.minute} {clock.hour} {day_of_month} {month} {','.join(named) or usual}"
    return Recurrence(cron, int(found["weeks"] or 1) * (2 if unit == "fortnight" else 1))


def small_models_forms(said: str) -> dict[str, str]:
    """The part of the grammar that a small model's answer is held to. Servers take only the plainest of patterns."""
    day, month = (f"({'|'.join(map(str.capitalize, names))})" for names in (DAYS, MONTHS))
    nth, clock = "([12]?[0-9]|30|31)", "(at [0-2][0-9]:[0-5][0-9]|morning|afternoon|evening)"
    if _compiled(NAMES_AN_HOUR).search(said):
        # Or "the evening, at six o'clock" would become the usual hour of an evening.
        clock = "at [0-2][0-9]:[0-5][0-9]"
    # Such a model cannot be trusted to copy a number.
    count = "|".join(word for word in said.split() if word.isascii() and word.isdigit()) or "[0-9][0-9]?[0-9]?"
    days, dayless = f"today|tomorrow|{day}", f"|{clock}|in ({count}) (minutes|hours)"
    named = [name for name in ("tomorrow", *map(str.capitalize, DAYS)) if name.lower() in said.lower()]
    # Nor to keep the day that was named. After "not Monday", any may be meant.
    if named and not _compiled(r"\b(?:not|instead|after|before|from|than)\b|n['’]t\b").search(said):
        days, dayless = "|".join(named), ""
    # With a day named and no month, it would make one up.
    has_a_month = _compiled(rf"\b(?:{'|'.join(name[:3] for name in MONTHS)})").search(said)
    dates = f"|{nth} {month}" if dayless or has_a_month else ""
    return {
        "when": f"({days}{dates}|in ({count}) (days|weeks|months))( {clock})?{dayless}",
        "schedule": (
            f"every (day|weekday|{day}( and {day})?|[2-9] weeks on {day}"
            f"|month on the ({nth}|last day|(first|last) {day})"
            f"|year on {nth} {month})( {clock})?"
        ),
    }


def names_a_time(text: str) -> bool:
    return bool(_compiled(rf"\b(?:{MOMENT})\b").search(text))


def spoken(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y, %H:%M %Z}"


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.I)


def _moment(text: str, now: datetime, current: datetime | None) -> datetime:
    if not (found := _compiled(MOMENT).fullmatch(text)):
        if not (text[:4].isdigit() and text[4:5] == "-"):
            raise InputError(f"I cannot read the time “{text}”, so nothing was done. {EXAMPLES}")
        moment = datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
    count = int(found["count"]) if (found["count"] or "").isdigit() else 1
    unit = (found["unit"] or "").lower()
    if unit in ("minute", "hour"):
        # In UTC, so that an hour is an hour also when the clocks change.
        return now.astimezone(UTC) + timedelta(**{f"{unit}s": count})
    unsaid = current.time() if current else now.time().replace(second=0, microsecond=0) if unit else USUAL_TIME
    today = datetime.combine(now.date(), _clock(found) or unsaid, now.tzinfo)
    if unit:
        return _months_later(today, count) if unit == "month" else today + timedelta(**{f"{unit}s": count})
    day = _day(found, today, has_passed=today <= now)
    if day is None:
        next_time = today + timedelta(days=today <= now)
        day = max(next_time.date(), current.date()) if current else next_time.date()
    return datetime.combine(day, today.timetz())


def _day(found: regex.Match[str], today: datetime, *, has_passed: bool) -> date | None:
    if found["near"]:
        return today.date() + timedelta(days=found["near"].lower() == "tomorrow")
    if found["weekday"]:
        ahead = (_number(found["weekday"], DAYS) - today.weekday()) % 7
        return today.date() + timedelta(days=ahead or 7 * has_passed)
    if found["iso"]:
        day = date.fromisoformat(found["iso"])
    elif found["month"]:
        month, nth = _number(found["month"], MONTHS) + 1, int(found["nth"])
        is_over = (month, nth) < (today.month, today.day)
        day = date(int(found["year"] or today.year + is_over), month, nth)
    else:
        return None
    if found["named"] and _number(found["named"], DAYS) != day.weekday():
        raise InputError(f"{day.day} {day:%B %Y} is a {day:%A}; say which day you mean.")
    return day


def _clock(found: regex.Match[str]) -> time | None:
    if not found["hour"]:
        return time(PARTS_OF_DAY[found["part"].lower()]) if found["part"] else None
    hour = int(found["hour"])
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"][0].lower() == "p" else 0)
    elif 0 < hour < 7 and len(found["hour"]) == 1:
        # "At 3" is in the afternoon, and three in the morning is "03:00".
        hour += 12
    return time(hour, int(found["minute"] or 0))


def _months_later(moment: datetime, months: int) -> datetime:
    year, month = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    return moment.replace(year=year, month=month + 1, day=min(moment.day, calendar.monthrange(year, month + 1)[1]))


def _number(name: str, names: list[str]) -> int:
    return [known[:3] for known in names].index(name[:3].lower())
