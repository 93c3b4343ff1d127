"""Times as people say them: "on Friday", "tomorrow at 9", "every Monday at 8"."""

import re
from datetime import UTC, datetime, timedelta

from text_to_num import alpha2digit

from integrations.errors import InputError

DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
DAY = "|".join(DAYS)
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|ember|ober)?\b"
NTH = r"\d\d?(?:st|nd|rd|th)"
PARTS_OF_DAY = {"morning": 9, "noon": 12, "midday": 12, "afternoon": 15, "evening": 19, "night": 21, "midnight": 0}
CLOCK = re.compile(
    r"\b(?:at |(?=\d\d?(?::\d\d|(?:[:.]\d\d)? ?[ap]m)))(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?(?!\d)"
    r" ?(?P<half>[ap]m\b|[ap]\.m\.)?(?:o['’]clock)?",
    re.I,
)
# Not in "the morning newsletter".
PART_OF_DAY = re.compile(
    rf"\b(?:in the |at |this |(?<!the )(?<!my )(?<!a ))({'|'.join(PARTS_OF_DAY)})\b(?: tonight)?|\bto(night)\b", re.I
)
# In order of strength: "tomorrow" outranks the Monday in "move the Monday meeting tomorrow".
DATES = [
    r"(?:the )?(?P<near>day after tomorrow|tomorrow|today)",
    rf"(?:on )?(?:(?P<named>{DAY}),? )?(?:the )?(?P<date>\d{{4}}-\d\d-\d\d|(?:{NTH}|\d\d?) (?:of )?{MONTH}(?: \d{{4}})?"
    rf"|{MONTH} (?:{NTH}|\d\d?)(?:,? \d{{4}})?)",
    rf"(?:on )?(?P<named>{DAY}),? the (?P<nth>{NTH})",
    rf"(?P<week>next week,? )?(?:on |for )?(?:next |this )?(?<!the )(?P<weekday>{DAY})(?P<week_after> next week)?",
    rf"on the (?P<nth>{NTH})",
    rf"the (?P<nth>{NTH})(?= at |$)",
    r"(?P<near>next week)",
]
SPAN = r"(\d{1,3}|an?|half an) (minute|hour|day|week)s?"
DELAY = re.compile(rf"\bin {SPAN}(?:(?: and)? {SPAN})?\b", re.I)
# Left over beside a time that was read, so that the time alone would be the wrong one. 12/3 is two dates.
UNREAD = re.compile(
    r"(?:^|\b(?:on|for) )(\d\d?[/.]\d[\d/.]*(?= to\b|$)|next (?:month|year)(?= to\b|$))"
    r"|^([ECMP][SD]?T|UTC|GMT|CEST|BST)\b"
)
TIME_EXAMPLES = "Give it in your own time zone, as in “Friday at 8” or “15 March at 14:00”."
REPEAT = re.compile(
    r"\b(?:(?:every|each) (?P<unit>weekday|weekend|day|hour|month|(?=morning|evening|night)"
    rf"|(?:week on )?(?:(?:{DAY})(?:,? and |, )?)+|week)|on (?P<days>(?:(?:{DAY})s(?:,? and |, )?)+))",
    re.I,
)


def take_moment(text: str, now: datetime) -> tuple[datetime | None, str]:
    """The next moment that the text names, and the text without it."""
    if re.search(r"(?i)\bevery other\b", text):
        raise InputError("I cannot repeat something every other week or day; give a date, or a weekly time.")
    text = _in_digits(text)
    if delay := DELAY.search(text):
        spans = re.findall(SPAN, delay[0].lower())
        span = sum(
            (timedelta(**{f"{unit}s": float({"a": 1, "an": 1, "half an": 0.5}.get(n, n))}) for n, unit in spans),
            timedelta(),
        )
        if spans[0][1] in ("minute", "hour"):
            return (now.astimezone(UTC) + span).astimezone(now.tzinfo), _without(delay, text)
        clock, text = _take_clock(_without(delay, text))
        return (now + span).replace(hour=clock[0], minute=clock[1], second=0) if clock else now + span, text
    date = next(filter(None, (re.search(rf"(?i)\b{pattern}\b", text) for pattern in DATES)), None)
    clock, text = _take_clock(_without(date, text))
    if not date and not clock:
        return None, text
    if unread := UNREAD.search(text):
        raise InputError(f"I cannot read “{unread[1] or unread[2]}” in that time, so nothing was done. {TIME_EXAMPLES}")
    hour, minute = clock or (9, 0)
    moment = now.replace(hour=hour, minute=minute, second=0, microsecond=0)
    moment = _on(date, moment, now) if date else moment + timedelta(days=moment <= now)
    if moment <= now:
        raise InputError(f"{spoken(moment)} has passed; give a time still to come.")
    return moment, text


def is_only_a_clock(text: str) -> bool:
    """As in "4pm", which leaves the day open."""
    return not _take_clock(_in_digits(text))[1] and not re.search(r"(?i)\b(this|tonight)\b", text)


def take_schedule(text: str) -> tuple[str | None, str]:
    """The cron expression that the text describes, and the text without it."""
    repeat = REPEAT.search(text := _in_digits(text))
    if not repeat:
        return None, text
    clock, text = _take_clock(_without(repeat, text))
    (hour, minute), unit = clock or (9, 0), (repeat["unit"] or repeat["days"] or "").lower()
    nth = re.search(r"(?i)\bon the (\d\d?)(?:st|nd|rd|th)", text) if unit == "month" else None
    named = ",".join(str((DAYS.index(day) + 1) % 7) for day in re.findall(DAY, unit))
    usual = {"weekday": "* * 1-5", "weekend": "* * 6,0", "week": "* * 1", "month": f"{nth[1] if nth else 1} * *"}
    days = usual.get(unit, f"* * {named or '*'}")
    return "0 * * * *" if unit == "hour" else f"{minute} {hour} {days}", _without(nth, text)


def spoken(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y, %H:%M %Z}"


def _on(date: re.Match[str], moment: datetime, now: datetime) -> datetime:
    parts = {name: value.lower() for name, value in date.groupdict().items() if value}
    if "near" in parts:
        return moment + timedelta(days={"today": 0, "tomorrow": 1, "next week": 7}.get(parts["near"], 2))
    if "weekday" in parts:
        ahead = DAYS.index(parts["weekday"]) - now.weekday()
        if parts.keys() & {"week", "week_after"}:
            return moment + timedelta(days=ahead + 7)
        return moment + timedelta(days=ahead % 7 or 7 * (moment <= now or "next" in date[0].lower()))
    if "nth" in parts:
        days = (moment + timedelta(days=ahead) for ahead in range(63))
        found = next((day for day in days if day.day == int(parts["nth"][:-2]) and day > now), None)
    else:
        import dateparser

        settings = {"PREFER_DATES_FROM": "future", "RELATIVE_BASE": now.replace(tzinfo=None) - timedelta(days=1)}
        found = dateparser.parse(parts["date"], languages=["en"], settings=settings)
    if found is None:
        raise InputError(f"There is no such date as {date[0]}; give another.")
    if parts.get("named", DAYS[found.weekday()]) != DAYS[found.weekday()]:
        raise InputError(f"{found.day} {found:%B %Y} is a {found:%A}; say which day you mean.")
    return moment.replace(year=found.year, month=found.month, day=found.day)


def _take_clock(text: str) -> tuple[tuple[int, int] | None, str]:
    clock = CLOCK.search(text)
    part = PART_OF_DAY.search(text := _without(clock, text))
    usual = PARTS_OF_DAY[(part[1] or part[2]).lower()] if part else None
    text = _without(part, text)
    if not clock:
        return (None if usual is None else (usual, 0)), text
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if hour > 23 or minute > 59:
        raise InputError(f"There is no such time as {clock[0].strip()}; give another.")
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"][0].lower() == "p")
    elif hour == 12 and usual in (0, 21):
        hour = 0
    elif 0 < hour < 12 and (usual > 12 if usual else hour < 7 and not clock["hour"].startswith("0")):
        # Nobody means three in the morning by "at 3".
        hour += 12
    return (hour, minute), text


def _in_digits(text: str) -> str:
    """Only where a number is part of a time, so that the rest stays in the owner's words."""
    spelled = r"(?i)\bat [a-z]+\b|\bin [a-z-]+(?= (?:minute|hour|day|week))"
    return re.sub(spelled, lambda words: alpha2digit(words[0], "en", 0), text)


def _without(match: re.Match[str] | None, text: str) -> str:
    return " ".join(f"{text[: match.start()]} {text[match.end() :]}".split()).strip(" ,") if match else text
