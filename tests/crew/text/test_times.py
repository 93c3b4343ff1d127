import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from crew.text.times import Recurrence, read_moment, read_recurrence, small_models_forms, spoken
from integrations.errors import InputError

BERLIN = ZoneInfo("Europe/Berlin")
SATURDAY_NOON = datetime(2027, 1, 2, 12, tzinfo=BERLIN)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2027-01-03T01:00", "01-03 01:00"),
        ("2027-01-05 09:30", "01-05 09:30"),
        ("2027-01-05T14:00:00-05:00", "01-05 20:00"),
        ("2027-01-05", "01-05 09:00"),
        ("2027-01-05 9pm", "01-05 21:00"),
        ("on Friday", "01-08 09:00"),
        ("Fri at 9", "01-08 09:00"),
        ("Saturday at 11", "01-09 11:00"),
        ("tomorrow at 3", "01-03 15:00"),
        ("tomorrow at 03:00", "01-03 03:00"),
        ("Tuesday morning", "01-05 09:00"),
        ("at 12am", "01-03 00:00"),
        ("in 90 minutes", "01-02 13:30"),
        ("in 2 days at 5pm", "01-04 17:00"),
        ("in 2 months at 9", "03-02 09:00"),
        ("Friday 15 January at 9", "01-15 09:00"),
        ("on 14 March at 7:30am", "03-14 07:30"),
    ],
)
def test_moments(text, moment):
    assert f"{read_moment(text, SATURDAY_NOON):%Y-%m-%d %H:%M}" == f"2027-{moment}"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("tonight at 1", "cannot read"),
        ("in two months at 9", "cannot read"),
        ("tomorrow at nine thirty", "cannot read"),
        ("in an hour and a half", "cannot read"),
        ("Friday 2pm EST", "cannot read"),
        ("12/3 at 5", "cannot read"),
        ("Monday 15 January", "is a Friday"),
        ("Monday 2100-01-01", "is a Friday"),
        ("2027-02-30T09:00", "no such time"),
        ("tomorrow at 25", "no such time"),
        ("2026-01-05T09:00", "has passed"),
        ("2207-01-05T09:00", "too far ahead"),
    ],
)
def test_a_time_is_read_whole_or_refused(text, why):
    with pytest.raises(InputError, match=why):
        read_moment(text, SATURDAY_NOON)


def test_the_echo_is_the_time_that_the_clock_will_show():
    night = datetime(2027, 3, 28, 1, 30, tzinfo=BERLIN)
    for text in ("in an hour", "2027-03-28T02:30"):
        assert spoken(read_moment(text, night)) == "Sunday 28 March 2027, 03:30 CEST"


@pytest.mark.parametrize(
    ("text", "recurrence"),
    [
        ("every 2 weeks on Monday", Recurrence("0 9 * * 1", every_weeks=2)),
        ("every year on 3 March", Recurrence("0 9 3 3 *")),
        ("every month on the last day", Recurrence("0 9 L * *")),
        ("every month on the 15th", Recurrence("0 9 15 * *")),
        ("every week on Friday at 5", Recurrence("0 17 * * 5")),
        ("every weekday at 6pm", Recurrence("0 18 * * 1-5")),
        ("every Sunday and Tuesday", Recurrence("0 9 * * 2,0")),
        ("every evening", Recurrence("0 19 * * *")),
        ("every hour", Recurrence("0 * * * *")),
        ("30 8 L * *", Recurrence("30 8 L * *")),
    ],
)
def test_recurrences(text, recurrence):
    assert read_recurrence(text) == recurrence


@pytest.mark.parametrize(
    "text", ["every other Monday", "every Monday in March", "every hour at 9", "every 0 weeks", "every day at 25", ""]
)
def test_a_recurrence_is_read_whole_or_refused(text):
    with pytest.raises(InputError):
        read_recurrence(text)


def test_a_small_model_must_keep_the_day_that_was_named():
    allowed = re.compile(small_models_forms("publish the apprentice one Tomorrow at 8")["when"]).fullmatch
    assert allowed("tomorrow at 08:00") and not allowed("Thursday at 08:00") and not allowed("at 08:00")
    assert re.fullmatch(small_models_forms("not Monday, the day after")["when"], "Tuesday")


def test_a_small_model_cannot_make_up_a_month():
    assert not re.fullmatch(small_models_forms("move it to Wednesday the 27th")["when"], "27 July")
    assert re.fullmatch(small_models_forms("move it to Wednesday the 27th of January")["when"], "27 January")


@pytest.mark.parametrize("said", ["tomorrow evening at six", "tomorrow evening at 7.30", "tomorrow at half past five"])
def test_a_small_model_cannot_drop_an_hour_that_was_named(said):
    allowed = re.compile(small_models_forms(said)["when"]).fullmatch
    assert allowed("tomorrow at 18:00") and not allowed("tomorrow evening")
