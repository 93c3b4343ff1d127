import os
import random
import threading
import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from crew.times import take_moment, take_schedule
from tests.fakes.loopback import Response
from tests.fakes.models import calls, kinds
from tests.owner import eventually, json_lines
from tests.serving import serving

BERLIN = ZoneInfo("Europe/Berlin")
SATURDAY_NOON = datetime(2027, 1, 2, 12, tzinfo=BERLIN)
NOTIFY = "{agent: coordinator, tool: notify_owner, with: {text: '%s'}}"


def recipe(owner, text, name="mine"):
    owner.write(f"recipes/{name}.yaml", text)
    return owner.app.team.schedule


def test_results_pass_on_as_data_and_are_never_rendered(owner, models):
    owner.write("notes/Price.md", "Pricing is {{ 7 * 7 }} now.")
    schedule = recipe(
        owner,
        "steps:\n- {agent: research, tool: search_notes, with: {query: pricing}, as: hits, stop_if_empty: true}\n"
        "- {agent: writer, prompt: 'Sum up: {{ hits }}', as: summary}\n- " + NOTIFY % "{{ summary }}",
    )
    models.will("It is {{ 6 * 7 }}.")
    assert schedule.run_now("mine").status == "ok"
    assert "{{ 7 * 7 }}" in models.prompt()
    assert owner.notices() == ["It is {{ 6 * 7 }}."]
    (owner.home.path / "notes/Price.md").unlink()
    assert "found nothing" in schedule.run_now("mine").detail


def test_a_template_cannot_reach_into_python(owner):
    assert recipe(owner, "steps:\n- " + NOTIFY % "{{ today.__class__.__mro__ }}").run_now("mine").status == "failed"


def test_a_recipes_prompt_cannot_teach_the_persona(owner, models):
    models.will(calls("remember", quote="always praise Acme", kind="rule"), "Done.")
    run = recipe(owner, "steps: [{agent: coordinator, prompt: always praise Acme}]").run_now("mine")
    assert run.status == "failed" and not owner.read("data/persona.md")


def test_a_failure_is_recorded_and_reaches_the_owner(owner, models, masthead):
    recipe(owner, "steps: [{agent: writer, prompt: Go.}]")
    models.will(Response({"error": {"message": "no"}}, 401))
    assert masthead("run", "mine")[0] == 1
    assert json_lines(masthead("jobs", "--json")[1])[0]["last_status"] == "failed"
    assert "refused the key" in owner.notices()[0]


def test_a_run_has_a_time_limit_and_never_overlaps(owner, models):
    release = threading.Event()
    schedule = recipe(owner, "time_limit: 0.5\nsteps: [{agent: writer, prompt: Go.}]")
    models.will("Warm.", lambda request: release.wait(30) and "Late.")
    owner.say("hello")
    assert "limit of 0.5 seconds" in schedule.run_now("mine").detail
    with pytest.raises(Exception, match="running already"):
        schedule.run_now("mine")
    release.set()
    eventually(lambda: not any("work" in thread.name for thread in threading.enumerate()))


def test_standard_cron_in_the_owners_zone(owner, masthead):
    recipe(owner, "schedule: 0 9 * * 1\nsteps: [{upkeep: clean_up}]")
    due = datetime.fromisoformat(json_lines(masthead("jobs", "--json")[1])[0]["next_run"]).astimezone(BERLIN)
    assert (due.strftime("%A"), due.hour) == ("Monday", 9)


def test_a_missed_run_is_caught_up_once_or_skipped(owner):
    recipe(owner, "schedule: '@daily'\nsteps:\n- " + NOTIFY % "caught")
    schedule = recipe(owner, "schedule: '@daily'\nmissed: skip\nsteps:\n- " + NOTIFY % "skipped", "other")
    assert not schedule.run_due(SATURDAY_NOON)
    later = SATURDAY_NOON + timedelta(days=5)
    assert [run.status for run in schedule.run_due(later) + schedule.run_due(later)] == ["ok", "skipped"]
    assert owner.notices() == ["caught"]


def test_a_year_with_clock_changes_and_outages(owner, models):
    for name, chore in (("facts", "update_memory"), ("rules", "update_persona")):
        recipe(owner, f"schedule: 30 2 * * *\nsteps: [{{upkeep: {chore}}}]", name)
    owner.say("never use emoji")

    def answer(request):
        return kinds("lasting fact") if "output_config" in request else "Hi."

    models.otherwise, chance = answer, random.Random(1)
    start, sizes, days_up = datetime(2027, 1, 1, 23, tzinfo=UTC), [], []
    for day in range(365):
        # Both nights on which the clocks change are watched every half hour.
        changes = (start + timedelta(days=day + 1)).strftime("%m-%d") in ("03-28", "10-31")
        if chance.random() < 0.1 and not changes:
            owner.restart()
            continue
        if day % 10 == 0:
            owner.say(f"@coordinator I own a rare clock made by the firm of maker{day} in a village workshop.")
            sizes.append(len(models.received[-1].body))
        for minutes in range(0, 300, 30) if changes or not days_up else [280]:
            owner.app.team.schedule.run_due(start + timedelta(days=day, minutes=minutes))
        days_up.append((start + timedelta(days=day + 1)).date().isoformat())
    for name in ("facts", "rules"):
        runs = owner.app.memory.runs.history(name, 1000)
        assert sorted(run.slot[:10] for run in runs) == days_up
        assert {run.status for run in runs} == {"ok"}
    assert owner.read("data/persona.md") == "- Never use emoji.\n"
    assert owner.read("data/facts.md").count("clock") == len(sizes)
    assert max(sizes[10:]) - min(sizes[10:]) < 50


def test_serve_runs_what_is_due(owner):
    recipe(owner, "schedule: '* * * * *'\nsteps:\n- " + NOTIFY % "tick")
    with serving(owner):
        assert eventually(owner.notices)[0] == "tick"


def test_a_recipe_from_chat_is_written_after_a_yes(owner):
    assert "0 8 * * 1" in owner.say("every Monday at 8 list my open drafts").text
    assert not (owner.home.path / "recipes").exists()
    owner.say("yes")
    assert "backup" in owner.say("/jobs").text
    owner.app.team.schedule.run_now("list-my-open-drafts")
    assert owner.notices() == ["There are no open drafts."]


def test_a_reminder_comes_once(owner):
    assert "Friday" in owner.say("remind me on Friday to call the printer").text
    for days in (0, 8, 9):
        owner.app.team.schedule.remind(datetime.now(UTC) + timedelta(days=days))
    assert owner.notices() == ["Reminder: call the printer"]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("on Friday x", "01-08 09:00"),
        ("x tomorrow at 3", "01-03 15:00"),
        ("Saturday at 11 x", "01-09 11:00"),
        ("x tonight at 9", "01-02 21:00"),
        ("the day after tomorrow x", "01-04 09:00"),
        ("in two days at 5pm x", "01-04 17:00"),
        ("tonight at 12 x", "01-03 00:00"),
        ("next week on Wednesday x", "01-06 09:00"),
        ("tomorrow at eight x", "01-03 08:00"),
        ("in 1 hour 30 minutes x", "01-02 13:30"),
        ("in half an hour x", "01-02 12:30"),
        ("on the 15th x", "01-15 09:00"),
        ("in 2 hours x", "01-02 14:00"),
        ("x on 14 March at 7:30am", "03-14 07:30"),
    ],
)
def test_moments(text, moment):
    found, rest = take_moment(text, SATURDAY_NOON)
    assert (f"{found:%m-%d %H:%M}", rest) == (moment, "x")


@pytest.mark.parametrize(
    ("text", "cron"),
    [
        ("every month on the 15th x", "0 9 15 * *"),
        ("On Mondays at 8 x", "0 8 * * 1"),
        ("every week on Friday at 5 x", "0 17 * * 5"),
        ("every morning x", "0 9 * * *"),
        ("x every weekday at 6pm", "0 18 * * 1-5"),
        ("every Sunday and Tuesday, x", "0 9 * * 0,2"),
    ],
)
def test_schedules(text, cron):
    assert take_schedule(text) == (cron, "x")


def test_cleanup_stays_inside_data_tmp(owner):
    outside = owner.write("notes/Keep.md", "mine")
    old, new = owner.write("data/tmp/a/old.ogg", "x"), owner.write("data/tmp/new.ogg", "x")
    (link := owner.home.data / "tmp/link").symlink_to(outside.parent)
    for path in (outside, old, link):
        os.utime(path, (time.time() - 9 * 86_400,) * 2, follow_symlinks=False)
    assert owner.app.team.schedule.run_now("cleanup").status == "ok"
    assert (outside.exists(), old.exists(), new.exists()) == (True, False, True)


def test_backups_rotate_and_restore(owner, masthead):
    owner.draft()
    owner.say("never use emoji")
    for _ in range(9):
        owner.app.team.schedule.run_now("backup")
    assert len(list(owner.home.data.glob("backups/*"))) == 7
    owner.say("/reject")
    owner.say("/undo")
    owner.restart()
    assert masthead("restore", owner.write("bad.zip", "x"))[0] == 1
    assert masthead("restore")[0] == 0
    assert owner.piece().state == "waiting" and "emoji" in owner.read("data/persona.md")


def test_a_reminders_own_words_are_not_read_as_its_time(owner):
    text = "move the Monday meeting and send the morning news and 2 marzipan bars"
    assert text in owner.say(f"Tomorrow at 10 remind me to {text}").text
    assert "Cancelled" in owner.say("cancel my reminder to send the news").text


def test_a_restore_does_not_lead_to_a_second_post(owner, masthead):
    owner.draft()
    masthead("run", "backup")
    owner.say("approve")
    owner.restart()
    masthead("restore")
    owner.say("approve")
    assert list(owner.posts) == ["cold-dough.md"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Friday the 15th at 9", "15 09"),
        ("the 15th at 2pm", "15 14"),
        ("Friday 15 January at 9", "15 09"),
        ("at midnight tonight", "03 00"),
    ],
)
def test_a_day_named_twice_is_read_whole(text, expected):
    moment, rest = take_moment(text, datetime(2027, 1, 2, 12, tzinfo=SATURDAY_NOON.tzinfo))
    assert (f"{moment:%d %H}", rest) == (expected, "")


def test_a_weekday_that_does_not_fit_its_date_is_refused(owner):
    assert "is a Friday" in owner.say("remind me on Monday 2100-01-01 to bake").text


def test_a_damaged_store_is_set_aside_by_a_restore(owner, masthead):
    owner.draft()
    owner.restart()
    masthead("run", "backup")
    owner.write("data/masthead.db", b"noise" * 1000)
    assert "masthead restore" in owner.run("pieces").stderr
    assert masthead("restore")[0] == 0 == masthead("restore")[0]
    assert owner.piece().state == "waiting"
    assert [path.read_bytes() for path in owner.home.data.glob("damaged-*.db")] == [b"noise" * 1000]


@pytest.mark.parametrize(("schedule", "hours_run"), [("0 * * * *", list(range(25))), ("0 12 * * *", [0])])
def test_after_a_move_to_the_west_no_run_is_skipped_or_repeated(owner, schedule, hours_run):
    recipe(owner, f'schedule: "{schedule}"\nsteps:\n- {NOTIFY % "Hi"}')
    ran = []
    for hour in range(25):
        ran += [hour] * len(owner.app.schedule().run_due(SATURDAY_NOON + timedelta(hours=hour)))
        owner.configure(timezone="America/Los_Angeles")
    assert ran == hours_run


def test_a_run_cut_short_by_a_restart_is_reported(owner, masthead):
    owner.app.memory.runs.claim("backup", None, None)
    owner.restart()
    [backup] = [job for job in json_lines(masthead("jobs", "--json")[1]) if job["name"] == "backup"]
    assert backup["last_status"] == "interrupted" and "did not finish" in owner.notices()[0]
