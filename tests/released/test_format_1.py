"""A home that version 0.1.0 made, with one of everything, goes on working.

format-1.zip is that home as it was left, less its .env. It must never be made again with later code.
"""

import hashlib
import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from memory.store import MIGRATIONS
from tests.fakes.models import corrections, reading, schema_of
from tests.outlets import make_due
from tests.owner import ARTICLE, NOTE, json_lines

STATES = """published releasing rejected waiting waiting asking choosing paused cancelled revising briefing researching
drafting checking"""
# The ids of the stored replies that still have their buttons.
DRAFT_4, ANGLES, UNPUBLISH, FORGET, NOTES_OR_WEB, WHEN, WHICH_DRAFT, BUDGET = 15, 20, 26, 27, 28, 29, 30, 31

# Every other kind of button that it could store, most of them under "Which draft?", and what its press is told.
STORED = {
    "/show #4.2 -- ": "Draft #4, version 2",
    "/tags #4.2 -- rye and spelt": "the tags: rye, spelt",
    "/tags #4.2 -- none": "the tags: none",
    "/slug #4.2 -- cold": "the slug `cold`",
    "/confirm #4.2 -- all": "no open finding",
    "/channel #4.2 -- x: I only baked on Sundays.": "now the post for x",
    "/title #4.2 -- 1": "version 2 as it stands",
    "/describe #4.2 -- On bread.": "version 3",
    "/describe #4.3 -- On dough.": "version 4",
    "/replace #4.4 -- 'better' with 'best'": "tastes best",
    "/said #4.5 -- Fernhill, not Fern Hill": "Corrected “Fern Hill” to “Fernhill”",
    "/describe #4.5 -- On rye.": "version 6",
    "/link #4.6 -- 1": "See also",
    "/back #4.7 -- v2": "Draft #4, version 2",
    "/edit #4.2 -- ": "Attach the edited text",
    "/photo #4.2 -- ": "Attach the photo",
    "/revise #4.2": "What should change",
    "/revise #4 -- warmer,\nplease": "version 8",
    '/replace #4.8 -- "a" with "b" and "c" with "d"': "version 9",
    "/cms_draft #4.9 -- ": "hidden from readers?",
    "/check_approval #4.9 -- ": "Publish #4",
    "/hold": "Left as it is",
    "/approve #4.9 4 anyway on 2099-04-01 at 08:30": "1 April 2099, 08:30",
    "/move #4.9 -- to 2 April 2099 at 10": "2 April 2099, 10:00",
    "/unschedule #4.9 -- ": "will not go out",
    "/reject #4.9": "Rejected #4",
    "/retry #4": "Draft #4",
    "/approve #4.9 all anyway": "approved for x",
    "/unpublish #1.1 -- ": "off the blog?",
    "/skip 999": "settled already",
    "/arrived 999": "settled already",
    "/resend 999": "settled already",
    "/angle #7 -- 1": "Draft #7",
    "/cancel #6 -- ": "Cancelled #6",
    "/retry #8 -- spend more": "Draft #8",
    "/separate #5 -- 1": "not part of #5",
    f"/write -- {NOTE} Anew.": "Draft #15",
    "/redraft -- Never say delve.": "Redrafting",
    "/story 999": "not waiting to be written",
    "/remind -- In an hour to call\nthe printer": "the printer",
    "/unremind 1": "Cancelled the reminder",
    "/decline 5": "Left as it is",
    "/decline": "Left as it is",
    "/undo 3": "Undone",
    "/delete_file -- a b.md": "NEXTCLOUD_URL",
    "@research search my notes for oven": "The oven runs hot",
    "@research search the web for bees": "needs web_search turned on",
}


@pytest.fixture
def old(owner, models):
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as home:
        home.extractall(owner.home.path)
    models.otherwise = lambda request: reading()(request) | corrections() if schema_of(request) else ARTICLE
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
    assert old.piece(10).version == 2 and "drop the last paragraph" in old.models.everything_shown()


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
    make_due(old)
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
    assert "water the beans" in old.say("/jobs").text
    old.press(FORGET, "Forget")
    assert not old.app.memory.store.rows("SELECT 1 FROM inbox WHERE text LIKE '%Moss and dogs%'")
    assert old.press(NOTES_OR_WEB, "My notes").kind == "answer"


def store_buttons(old, *commands):
    """As the release did, before the home is first opened. Returns their reply's id."""
    buttons = json.dumps([{"label": command, "command": command, "answers": []} for command in commands])
    with closing(sqlite3.connect(old.home.data / "masthead.db")) as db, db:
        columns = "chat, agent, text, kind, buttons, image, created_at, delivered_at"
        values = "'terminal', 'coordinator', 'Which?', 'answer', ?, '', 1, 1"
        return db.execute(f"INSERT INTO outbox ({columns}) VALUES ({values})", [buttons]).lastrowid


def test_every_kind_of_stored_button_still_works(old, monkeypatch):
    # A channel's post waits for the article's address, which here is not a real one.
    monkeypatch.setattr("masthead.wiring.answers", lambda address: True)
    reply = store_buttons(old, *STORED)
    for command, told in STORED.items():
        said = old.press(reply, command)
        assert told in " ".join(r.text for r in old.app.memory.conversation.replies_to(said.cause)), command


def test_a_press_that_was_waiting_is_carried_out(old):
    store_buttons(old, command := "/retry #8 -- spend more")
    with closing(sqlite3.connect(old.home.data / "masthead.db")) as db, db:
        db.execute("UPDATE inbox SET text = ? WHERE answered_at IS NULL", [command])
    old.app.catch_up("telegram", lambda reply: None)
    assert old.piece(8).state == "waiting"


def test_an_angle_is_still_chosen_by_its_number(old):
    assert old.say("1", reply_to=ANGLES).kind == "draft" and old.piece(7).version == 1


def test_a_question_that_had_lapsed_is_not_put_to_a_model(old, models):
    old.say("hello")
    assert "daily_budget" in models.prompt() and "Forget" not in models.prompt()


def test_its_roster_gains_the_desks_actions_unedited(old):
    roster = old.read("agents.yaml")
    assert "will not go out" in old.ask("@blog hold the scheduled one", "unschedule", piece=2).text
    assert "Rejected #4" in old.ask("@writer bin the dough one", "reject", piece=4).text
    assert "Apply it?" in old.ask("@coordinator I cover jazz", "set_beat", about="jazz").text
    old.ask("@chef bin the other too", "reject", "I cannot do that.", piece=5)
    assert old.piece(5).state == "waiting" and old.read("agents.yaml") == roster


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
