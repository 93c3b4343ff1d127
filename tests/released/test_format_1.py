"""A home that version 0.1.0 made, with one of everything, goes on working.

format-1.zip is that home as it was left, less its .env. It must never be made again with later code.
"""

import hashlib
import zipfile
from pathlib import Path

import pytest

from memory.store import MIGRATIONS
from tests.fakes.models import corrections, reading
from tests.outlets import days_later
from tests.owner import ARTICLE, NOTE, json_lines

STATES = """published releasing rejected waiting waiting asking choosing paused cancelled revising briefing researching
drafting checking"""
# The ids of the stored replies that still have their buttons.
DRAFT_4, ANGLES, UNPUBLISH, FORGET, NOTES_OR_WEB, WHEN, WHICH_DRAFT, BUDGET = 15, 20, 26, 27, 28, 29, 30, 31


@pytest.fixture
def old(owner, models):
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as home:
        home.extractall(owner.home.path)
    models.otherwise = lambda request: reading() | corrections() if "output_config" in request else ARTICLE
    return owner


def test_a_released_migration_is_never_edited():
    digest = hashlib.sha256((MIGRATIONS / "001_schema.sql").read_text().encode()).hexdigest()
    assert digest == "6a4286688601f1b59bddab62a9add6b7e25c5664c60c3f64d6d9a634fadee35a"


def test_it_opens_with_every_piece_and_passes_the_check(old, masthead):
    assert [row["state"] for row in json_lines(masthead("pieces", "--json")[1])] == STATES.split()
    assert all(masthead("show", number)[0] == 0 for number in range(1, 15))
    assert masthead("check")[0] == 0


def test_work_in_progress_is_finished(old):
    old.app.catch_up("web", lambda reply: None)
    assert [old.piece(number).state for number in range(10, 15)] == ["waiting"] * 5
    assert old.version(10).body == "First part."


def test_an_accepted_message_is_still_answered(old):
    old.app.catch_up("telegram", lambda reply: None)
    assert old.piece(4).tags == ["bread", "baking"]


@pytest.mark.parametrize("number", [3, 8, 9])
def test_what_had_stopped_can_be_brought_back(old, number):
    assert old.say(f"/retry #{number}").kind == "draft"


def test_a_piece_that_lacked_material_takes_more(old):
    assert old.say(f"/revise #6 -- {NOTE}").kind == "draft"


def test_the_scheduled_post_goes_out_at_its_time(old):
    old.notices()
    assert "scheduled.md" not in old.posts
    days_later(old, 30_000)
    assert "waits for its time" in old.posts["scheduled.md"]


def test_the_published_post_can_be_updated(old):
    old.say("/edit #1", attached="# Out already\n\nNow with more.")
    old.say("approve 1")
    assert list(old.posts) == ["out-already.md"] and "Now with more." in old.posts["out-already.md"]


def test_a_drafts_buttons_still_work(old):
    old.press(DRAFT_4, "Approve")
    assert "only baked on Sundays" in old.posts["cold-dough.md"]


def test_the_last_question_still_takes_a_yes(old):
    old.say("yes")
    assert "daily_budget: 5" in old.read("masthead.yaml")


def test_the_earlier_questions_keep_their_buttons(old):
    old.press(UNPUBLISH, "Yes")
    assert "draft: true" in old.posts["out-already.md"]
    old.press(WHICH_DRAFT, "#4 “Cold dough”")
    assert old.piece(4).state == "published"
    old.press(ANGLES, "1")
    assert old.piece(7).version == 1
    old.press(WHEN, "Tomorrow")
    assert any("water the beans" in job.detail for job in old.app.team.schedule.listing())
    assert "Forgotten" in old.press(FORGET, "Forget").text
    assert old.press(NOTES_OR_WEB, "My notes").agent == "research"


def test_the_reminder_and_the_recipe_are_kept(old, masthead):
    jobs = {row["name"]: row for row in json_lines(masthead("jobs", "--json")[1])}
    assert jobs["reminder-1"]["next_run"].startswith("2099-03-15T09:00")
    assert masthead("run", "list-my-open-drafts")[0] == 0
    assert "Cold dough" in old.notices()[-1]


def test_rules_facts_and_their_history_are_kept(old):
    known = old.say("/me").text
    assert "delve" in known and "Leeds" in known and "Moss" in known
    old.say("/undo 3")
    assert old.read("data/facts.md") == "- I live in Leeds.\n"


def test_the_edited_roster_routes(old, masthead):
    assert json_lines(masthead("route", "what is for dinner", "--json")[1])[0]["agent"] == "chef"


def test_its_backup_can_be_restored(old, masthead):
    assert masthead("restore")[0] == 0
    assert old.piece(1).state == "published" and "Leeds" in old.read("data/facts.md")
    old.say("/retry #3")
    old.say("approve 3")
    assert "given-up.md" in old.posts


def test_a_comment_that_was_stored_with_a_draft_is_not_published(old):
    old.say("approve 5")
    old.say("approve 5")
    assert "Plain words." in old.posts["with-a-comment.md"] and "Quillfeather" not in old.posts["with-a-comment.md"]


def test_its_notes_are_read_again_without_their_comments(old, masthead):
    assert "The oven runs hot." in masthead("search", "oven")[1] and "Marmalade" not in masthead("search", "oven")[1]
