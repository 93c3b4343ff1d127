"""Neither a restore nor a second submission sends anything twice."""

import shutil

import pytest

from tests.fakes.loopback import Response
from tests.outlets import days_later, outlet
from tests.owner import json_lines

MINE = "# Mine\n\nI only baked on Sundays."
LONG = " ".join(f"Loaf {number} rose well." for number in range(20))


@pytest.fixture
def mail(owner, site):
    site.respond = lambda request: Response("Here")
    owner.configure(blog_url=site.url)
    with outlet(owner, "smtp") as service:
        yield service


def restore(owner, masthead, *, damaged=False):
    owner.restart()
    if damaged:
        owner.write("data/masthead.db", b"noise" * 1000)
    code, told, _ = masthead("restore")
    assert code == 0
    return told


@pytest.mark.parametrize("damaged", [False, True])
@pytest.mark.parametrize("backup_after", [0, 1, 2])
def test_what_went_out_after_the_backup_stays_on_record(owner, masthead, mail, damaged, backup_after):
    steps = [("/submit", MINE), ("/edit #1", f"{MINE} More."), ("approve all", "")]
    owner.say("/drafts")
    for number, (text, attached) in enumerate(steps):
        if number == backup_after:
            masthead("run", "backup")
        owner.say(text, attached=attached)
    assert "for newsletter went out after the backup" in restore(owner, masthead, damaged=damaged)
    assert (owner.piece().state, owner.piece().version) == ("published", 2)
    assert "is #1 “Mine” again" in owner.say("/submit", attached=f"{MINE} More.").text
    owner.say("approve all")
    owner.say("/edit #1", attached=f"{MINE} Updated.")
    owner.say("approve all")
    assert len(mail.posts) == 1 and list(owner.posts) == ["mine.md"] and "Updated" in owner.posts["mine.md"]


def test_a_piece_keeps_its_record_when_its_number_has_been_used_again(owner, masthead, mail):
    masthead("run", "backup")
    owner.say("/submit", attached="# Unsent\n\nLost by the restore.")
    owner.restart()
    replaced = json_lines(masthead("restore", "--json")[1])[0]["previous"]
    owner.say("/submit", attached=MINE)
    owner.say("approve all")
    owner.restart()
    masthead("restore", replaced)
    assert [(row["title"], row["state"]) for row in owner.app.memory.pieces.listing()] == [
        ("Unsent", "waiting"),
        ("Mine", "published"),
    ]


def test_without_its_record_a_restore_still_overwrites_no_edit_on_the_blog(owner, masthead):
    with outlet(owner, "ghost") as ghost:
        owner.say("/submit", attached=MINE)
        masthead("run", "backup")
        owner.say("approve")
        ghost.items["0"]["html"] = "<p>Edited there.</p>"
        shutil.rmtree(owner.home.data / "sent")
        restore(owner, masthead, damaged=True)
        assert "will not overwrite" in owner.say("approve").text
        assert ghost.items["0"]["html"] == "<p>Edited there.</p>"


def test_a_restore_keeps_every_withholding_and_lists_what_it_changes(owner, masthead):
    owner.configure(never_publish=["Old"])
    masthead("run", "backup")
    owner.configure(never_publish=["Journal"], daily_budget=9)
    owner.say("/rule never use emoji")
    owner.say("/submit", attached=MINE)
    told = restore(owner, masthead)
    assert owner.app.team.settings.never_publish == ["Old", "Journal"] and owner.app.team.settings.daily_budget == 3
    for change in (
        "keeps what you added since: Journal",
        "persona.md is removed",
        "#1 “Mine” (waiting, version 1) is gone",
    ):
        assert change in told


def test_the_same_article_again_is_the_same_piece(owner, mail):
    owner.say("/submit", attached=MINE)
    assert owner.say("/submit", attached=MINE).piece == 1
    owner.say("approve all")
    assert "is #1 “Mine” again, which is published" in owner.say("/submit", attached=MINE).text
    owner.say("approve all")
    assert len(owner.posts) == len(mail.posts) == 1


@pytest.mark.parametrize(
    "changed", [f"# Mine\n\n{LONG} More.", f"# Retitled\n\nNew start. {LONG}", "# MINE\n\nAll new."]
)
def test_a_changed_one_is_offered_as_an_update(owner, mail, changed):
    owner.say("/submit", attached=f"# Mine\n\n{LONG}")
    owner.say("approve all")
    question = owner.say("/submit", attached=changed)
    assert "#1 “Mine” again" in question.text
    assert owner.press(question.id, "Update #1").version == 2 == owner.press(question.id, "Update #1").version
    owner.say("approve all")
    days_later(owner, 1)
    assert list(owner.posts) == ["mine.md"] and changed.partition("\n\n")[2] in owner.posts["mine.md"]
    assert len(mail.posts) == 1


def test_another_article_of_the_same_title_can_be_a_new_piece(owner):
    owner.say("/submit", attached=MINE)
    question = owner.say("/submit", attached="# Mine\n\nAnother week.")
    assert owner.press(question.id, "New piece").piece == 2


def test_an_article_that_was_taken_down_and_given_up_is_still_known(owner, mail):
    owner.say("/submit", attached=MINE)
    for text in ("approve all", "/unpublish 1", "yes", "/reject 1"):
        owner.say(text)
    owner.press(owner.say("/submit", attached=f"{MINE} More.").id, "Update #1")
    owner.say("approve all")
    assert list(owner.posts) == ["mine.md"] and len(mail.posts) == 1


def test_undoing_a_restore_brings_the_later_version_back(owner, masthead):
    owner.say("/submit", attached=MINE)
    owner.say("/approve tomorrow")
    masthead("run", "backup")
    owner.say("/unschedule")
    owner.say("/edit #1", attached=f"{MINE} More.")
    owner.say("/approve tomorrow")
    owner.restart()
    [restored] = json_lines(masthead("restore", "--json")[1])
    assert "Your approval of #1 “Mine” is gone." in restored["changes"]
    masthead("restore", restored["previous"])
    assert owner.piece().version == 2 and "interrupted" not in masthead("jobs")[1]
