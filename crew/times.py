"""Times as people say them: "on Friday", "tomorrow at 9", "every Monday at 8"."""

import re
from datetime import UTC, datetime, timedelta

from integrations.errors import InputError

DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
DAY = "|".join(DAYS)
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
PARTS_OF_DAY = {"morning": 9, "noon": 12, "midday": 12, "afternoon": 15, "evening": 19, "night": 21, "midnight": 0}
CLOCK = re.compile(
    r"\b(?:at |(?=\d\d?(?::\d\d|(?:[:.]\d\d)? ?[ap]m)))(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?(?!\d)"
    r" ?(?P<half>[ap]m\b|[ap]\.m\.)?(?:o['’]clock)?",
    re.I,
)
PART_OF_DAY = re.compile(rf"\b(?:in the |at |this )?({'|'.join(PARTS_OF_DAY)})\b|\bto(night)\b", re.I)
DATE = re.compile(
    rf"\b(?:(?:on |for )?(?:next |this )?(?P<weekday>{DAY})|(?P<near>today|tomorrow)|(?P<week>next week)"
    rf"|(?:on )?(?:the )?(?P<date>\d{{4}}-\d\d-\d\d|\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}(?: \d{{4}})?"
    rf"|{MONTH} \d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?))\b",
    re.I,
)
DELAY = re.compile(r"\bin (\d{1,3}|an?) (minute|hour|day|week)s?\b", re.I)
REPEAT = re.compile(
    rf"\b(?:every|each) (?P<unit>weekday|weekend|day|hour|week|month|(?=morning|evening|night)"
    rf"|(?:(?:{DAY})(?:,? and |, )?)+)",
    re.I,
)


def take_moment(text: str, now: datetime) -> tuple[datetime | None, str]:
    """The next moment that the text names, and the text without it."""
    if delay := DELAY.search(text):
        span = timedelta(**{f"{delay[2].lower()}s": int(delay[1]) if delay[1].isdigit() else 1})
        exact = delay[2].lower() in ("minute", "hour")
        return (now.astimezone(UTC) + span).astimezone(now.tzinfo) if exact else now + span, _without(delay, text)
    date = DATE.search(text)
    clock, text = _take_clock(_without(date, text))
    if not date and not clock:
        return None, text
    hour, minute = clock or (9, 0)
    moment = now.replace(hour=hour, minute=minute, second=0, microsecond=0)
    if date and date["date"]:
        import dateparser

        settings = {"PREFER_DATES_FROM": "future", "RELATIVE_BASE": now.replace(tzinfo=None) - timedelta(days=1)}
        if not (day := dateparser.parse(date["date"], languages=["en"], settings=settings)):
            raise InputError(f"There is no such date as {date['date']}; give another.")
        moment = moment.replace(year=day.year, month=day.month, day=day.day)
    elif date and date["weekday"]:
        ahead = (DAYS.index(date["weekday"].lower()) - now.weekday()) % 7
        moment += timedelta(days=ahead or 7 * (moment <= now or "next" in date[0].lower()))
    elif date:
        moment += timedelta(days=7 if date["week"] else date["near"].lower() == "tomorrow")
    else:
        moment += timedelta(days=moment <= now)
    if moment <= now:
        raise InputError(f"{spoken(moment)} has passed; give a time still to come.")
    return moment, text


def take_schedule(text: str) -> tuple[str | None, str]:
    """The cron expression that the text describes, and the text without it."""
    repeat = REPEAT.search(text)
    if not repeat:
        return None, text
    clock, text = _take_clock(_without(repeat, text))
    hour, minute = clock or (9, 0)
    named = ",".join(str((DAYS.index(day) + 1) % 7) for day in re.findall(DAY, repeat["unit"].lower()))
    days = {"weekday": "* * 1-5", "weekend": "* * 6,0", "week": "* * 1", "month": "1 * *"}.get(repeat["unit"].lower())
    return "0 * * * *" if repeat[
        "unit"
    ].lower() == "hour" else f"{minute} {hour} {days or '* * ' + (named or '*')}", text


def spoken(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y, %H:%M %Z}"


def _take_clock(text: str) -> tuple[tuple[int, int] | None, str]:
    clock = CLOCK.search(text)
    part = PART_OF_DAY.search(text := _without(clock, text))
    usual = PARTS_OF_DAY[(part[1] or part[2]).lower()] if part else None
    text = _without(part, text)
    if not clock:
        return (None if usual is None else (usual, 0)), text
    written = clock["hour"]
    hour, minute = int(written), int(clock["minute"] or 0)
    if hour > 23 or minute > 59:
        raise InputError(f"There is no such time as {clock[0].strip()}; give another.")
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"][0].lower() == "p")
    elif 0 < hour < 12 and (usual > 12 if usual else hour < 7 and not written.startswith("0")):
        # Nobody means three in the morning by "at 3".
        hour += 12
    return (hour, minute), text


def _without(match: re.Match[str] | None, text: str) -> str:
    return " ".join(f"{text[: match.start()]} {text[match.end() :]}".split()).strip(" ,") if match else text
