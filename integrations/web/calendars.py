"""An ICS calendar's coming events as entries."""

from datetime import datetime, time, timedelta

from integrations.errors import InputError
from integrations.web.feeds import Entry, plain_text

DAYS_AHEAD = 30


def read_calendar(data: bytes, name: str, now: datetime) -> list[Entry]:
    """The public events of the coming month, each repeat of one on its own."""
    import icalendar
    import recurring_ical_events

    try:
        whole = icalendar.Calendar.from_ical(data)
        whole.subcomponents = [part for part in whole.subcomponents if part.name != "VEVENT" or "DTSTART" in part]
        events = recurring_ical_events.of(whole, skip_bad_series=True).between(now, now + timedelta(DAYS_AHEAD))
    except (ValueError, KeyError) as error:
        raise InputError(f"{name} is not a calendar; use its ICS address.") from error
    entries = []
    for event in events:
        if event.get("STATUS") != "CANCELLED" and event.get("CLASS", "PUBLIC") == "PUBLIC":
            start = event["DTSTART"].dt
            timed = isinstance(start, datetime)
            start = start if timed else datetime.combine(start, time(23, 59))
            start = start.astimezone(now.tzinfo) if start.tzinfo else start.replace(tzinfo=now.tzinfo)
            place = plain_text(event.get("LOCATION"))
            when = f"It is on {start:%A} {start.day} {start:%B %Y}" + (f" at {start:%H:%M}" if timed else "")
            summary = f"{when}{f', at {place}' if place else ''}. {plain_text(event.get('DESCRIPTION'))}"
            entries.append(
                Entry(
                    plain_text(event.get("SUMMARY")),
                    str(event.get("URL", "")),
                    summary.strip(),
                    start.timestamp(),
                    True,
                )
            )
    return entries
