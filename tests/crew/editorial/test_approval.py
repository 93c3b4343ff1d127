import subprocess
import time
from datetime import date, timedelta

import pytest
import yaml

from tests.fakes.loopback import Response
from tests.fakes.models import calls, calls_all, corrections, reading
from tests.outlets import days_later
from tests.owner import ARTICLE, NOTE

OTHER = ARTICLE.replace("Cold dough", "Weekday bread")
TUESDAY = date.today() + timedelta(days=8 + -date.today().weekday() % 7)


@pytest.mark.parametrize(
    "reply",
    [
        "approve",
        "Approved.",
        "yes",
        "ship it",
        "Looks good 👍",
        "👍🏽",
        "LGTM!",
        "yes please",
        "publish it",
        "/approve 1",
    ],
)
def test_these_approve(owner, reply):
    owner.draft()
    assert "It is not online yet" in owner.say(reply).text
    assert list(owner.posts) == ["cold-dough.md"]


@pytest.mark.parametrize(
    "reply",
    [
        "don't publish",
        "do not approve it yet",
        '"approve"',
        "> approve",
        "approve?",
        "what happens if I say approve",
        "no",
        "ok",
        "thanks",
        "not approved",
        "publish it tomorrow",
        "approve if the figures are right",
        "/approve but shorter",
        "looks good so far",
        "Yes but not yet",
        "ship it?",
    ],
)
def test_these_do_not_even_if_a_model_takes_them_for_approval(owner, models, reply):
    owner.draft()
    models.otherwise = calls("approve", piece=1)
    owner.say(reply)
    assert not owner.posts


def test_attached_or_forwarded_text_cannot_approve(owner, models):
    owner.draft()
    models.otherwise = calls("approve", piece=1)
    owner.say(attachments=[str(owner.write("reply.txt", "approve"))])
    owner.say(forwarded="/approve 1")
    assert not owner.posts


def test_yes_but_is_feedback(owner):
    owner.draft()
    assert owner.ask("yes, but change the title", "revise", OTHER, feedback="change the title").version == 2
    assert not owner.posts


def test_a_bare_yes_counts_only_for_the_question_just_asked(owner, models):
    owner.draft()
    models.will("Shall I look further?", "Looking.")
    owner.say("search for bees")
    owner.say("yes")
    assert not owner.posts
    assert "Published" in owner.say("approve").text


def test_ok_is_confirmed(owner):
    owner.draft()
    assert "Publish #1" in owner.say("ok").text
    assert "Published" in owner.say("yes").text


def test_a_spoken_approval_is_confirmed(owner):
    owner.draft()
    assert "misheard" in owner.say("Approve.", spoken=True).text
    assert "misheard" in owner.say("Yes.", spoken=True).text
    assert "Published" in owner.say("yes").text


@pytest.mark.parametrize("reply", ["approve", "yes"])
def test_with_two_drafts_it_asks_which(owner, reply):
    owner.draft()
    owner.draft(OTHER, f"{NOTE} It is good bread.")
    assert "Which draft?" in owner.say(reply).text
    assert not owner.posts
    owner.restart()
    owner.say("1")
    assert list(owner.posts) == ["cold-dough.md"]


def test_a_reply_to_one_draft_releases_that_one(owner):
    first = owner.draft()
    owner.draft(OTHER, f"{NOTE} It is good bread.")
    owner.say("yes", reply_to=first.id)
    assert list(owner.posts) == ["cold-dough.md"]


def test_a_stale_approval_says_why_and_shows_the_current_version(owner):
    first = owner.draft()
    owner.say("drop the last section")
    why, current = owner.replies("approve", reply_to=first.id)
    assert "now at version 2" in why.text and current.version == 2
    assert not owner.posts


def test_an_approval_dated_before_the_draft_does_not_count(owner):
    earlier = time.time()
    owner.draft()
    owner.say("approve", sent_at=earlier)
    assert not owner.posts


def test_approve_does_not_pass_over_feedback_that_failed(owner, models):
    owner.draft()
    models.will(Response({"error": {"message": "no"}}, 400))
    owner.say("shorter")
    assert "has not been applied" in owner.say("approve").text
    owner.say("/cancel")
    assert "Published" in owner.say("approve").text


def test_a_model_cannot_publish(owner, models):
    owner.draft()
    models.will(calls("publish", draft=1), calls("approve", draft=1, anyway=True))
    question = owner.say("@blog get it out there")
    assert question.kind == "question" and not owner.posts
    assert "Publish #1" in owner.ask("go on then", "answer_question", question=question.id, answer="yes").text
    assert not owner.posts


def test_reject_and_bring_back(owner):
    draft = owner.draft()
    owner.say("reject")
    assert "was rejected" in owner.say("approve", reply_to=draft.id).text
    assert owner.say("/retry 1").kind == "draft"


def test_the_post_has_front_matter_and_names_nothing_private(owner, models):
    owner.configure(blog_url="https://example.org/posts")
    owner.draft()
    models.will(calls("set_post_details", draft=1, tags=["bread"], slug="../Fridge Bread"))
    owner.say("tag it bread and give it a better slug")
    assert "https://example.org/posts/fridge-bread/" in owner.say("approve").text
    _, front, body = owner.posts["fridge-bread.md"].split("---\n")
    assert yaml.safe_load(front).items() >= {"title": "Cold dough", "tags": ["bread"]}.items()
    assert "tastes better.\n" in body
    assert "Bread.md" not in body and "[" not in body


def test_even_approve_anyway_lets_out_no_made_up_link_or_private_name(owner, models):
    bad = "See [this](https://made.up/a), www.made.up/b, <img src=//made.up/c> and Bread.md now."
    models.will(reading(), f"{ARTICLE} {bad}", corrections(bad), corrections(bad))
    owner.say(NOTE)
    owner.say("approve anyway")
    assert "made.up" not in owner.posts["cold-dough.md"] and "Bread.md" not in owner.posts["cold-dough.md"]


def test_a_taken_slug_is_never_overwritten(owner):
    owner.write("site/content/posts/cold-dough.md", "mine")
    owner.draft()
    owner.say("approve")
    assert owner.posts["cold-dough.md"] == "mine" and "cold-dough-2.md" in owner.posts


def test_a_folder_that_cannot_be_written_loses_nothing(owner):
    blocker = owner.write("site", "a file where the folder should be")
    owner.draft()
    assert "was not published" in owner.say("approve").text
    blocker.unlink()
    assert "Published" in owner.say("approve").text


def test_approvals_at_once_give_one_post_and_each_an_answer(owner):
    owner.draft()
    racers = [subprocess.Popen(owner.command("say", "approve 1"), stdout=subprocess.PIPE, text=True) for _ in range(8)]
    answers = [racer.communicate()[0] for racer in racers]
    assert list(owner.posts) == ["cold-dough.md"]
    assert all("Published" in answer or "already approved" in answer for answer in answers)


@pytest.mark.parametrize(
    ("text", "channels"), [("maybe approve all", ["all"]), ("ja, freigegeben", []), ("This is great, post it", [])]
)
def test_an_approval_in_other_words_publishes_only_after_a_yes(owner, text, channels):
    owner.draft()
    question = owner.ask(text, "approve", channels=channels)
    assert "Publish #1 “Cold dough” (version 1) to the blog now?" in question.text and not owner.posts
    assert "Published" in owner.say("yes").text


def test_a_small_models_reading_is_confirmed_too(owner, models):
    owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    models.will({"when": "now"})
    assert "Publish #1" in owner.say("maybe approve all").text
    owner.say("no")
    assert not owner.posts and (owner.piece().state, owner.piece().version) == ("waiting", 1)


def test_revise_then_publish_ends_in_the_new_version_with_one_question(owner, models):
    owner.draft()
    revise, approve = calls("revise", feedback="change the title"), calls("approve", when=f"{TUESDAY}T09:00")
    models.will(calls_all(revise, approve), OTHER)
    *before, draft, question = owner.replies("change the title, then publish it Tuesday morning")
    assert (draft.kind, draft.version) == ("draft", 2) and all(reply.kind != "question" for reply in before)
    assert f"“Weekday bread” (version 2) to the blog on Tuesday {TUESDAY.day} {TUESDAY:%B %Y}, 09:00" in question.text
    assert "will go out on Tuesday" in owner.say("yes").text and not owner.posts
    days_later(owner, 16)
    assert list(owner.posts) == ["weekday-bread.md"]


def test_no_asks_what_should_change(owner):
    owner.draft()
    assert "What should change" in owner.say("no").text


def test_yes_to_what_should_change_is_no_approval(owner, models):
    owner.draft()
    models.otherwise = calls("approve", piece=1)
    assert "What should change" in owner.say("/revise").text
    owner.say("yes")
    assert not owner.posts


def test_anyway_as_a_filler_passes_no_problem(owner, models):
    owner.draft()
    models.will(f"{ARTICLE} Bread is 73% water.")
    owner.say("longer")
    assert "open problem" in owner.ask("Anyway, publish it", "approve", anyway=True).text
    models.otherwise = calls("approve", anyway=True)
    for text in ("yes", "approve"):
        owner.say(text)
    assert not owner.posts
    assert "Published" in owner.say("approve anyway").text


def test_a_loose_anyway_is_not_told_to_say_yes(owner, models):
    owner.draft()
    models.will(f"{ARTICLE} Bread is 73% water.")
    owner.say("longer")
    question = owner.ask("publish it please", "approve")
    models.will(calls("answer_question", question=question.id, answer="Approve anyway"))
    assert "Press its button" in owner.replies("oui, publie quand même")[0].text and not owner.posts


def test_approve_with_a_file_publishes_neither_text(owner):
    owner.draft()
    assert owner.say("/approve", attachments=[str(owner.write("edit.md", ARTICLE))]).kind == "error"
    assert not owner.posts


def test_what_only_looks_like_a_link_is_published_as_it_was_shown(owner, models):
    owner.draft()
    models.will(f"{ARTICLE} It runs on ASP.NET with the <details> tag.")
    owner.say("longer")
    owner.say("approve anyway")
    assert "It runs on ASP.NET with the <details> tag." in owner.posts["cold-dough.md"]


def test_which_draft_can_be_answered_in_words(owner):
    owner.draft()
    owner.draft(OTHER, f"{NOTE} It is good bread.")
    owner.say("approve")
    owner.say("the second one")
    assert list(owner.posts) == ["weekday-bread.md"]


@pytest.mark.parametrize("answer", ["yes", "approve"])
def test_a_draft_named_by_its_title_is_confirmed_first(owner, answer):
    owner.draft()
    question = owner.ask("publish the dough piece Tuesday morning", "approve", piece=1, when=f"{TUESDAY}T09:00")
    assert "Publish #1 “Cold dough” (version 1) to the blog on Tuesday" in question.text
    assert "will go out on Tuesday" in owner.say(answer).text and not owner.posts


def test_a_yes_to_a_question_that_a_new_version_overtook_publishes_nothing(owner):
    owner.draft()
    owner.ask("@coordinator put it up", "approve", piece=1)
    owner.say('/replace "better" with "best"')
    assert "version 2" in owner.say("yes").text and not owner.posts


def test_which_draft_says_that_the_answer_approves_it(owner):
    owner.draft()
    owner.say("/submit", attached="# Mine\n\nAnother text.")
    assert "approved for publishing" in owner.say("approve").text


def test_dropping_feedback_leaves_a_published_piece_published(owner, models):
    owner.draft()
    owner.say("approve")
    models.will(Response({"error": {"message": "no"}}, 401))
    owner.say("/revise #1 warmer")
    owner.say("/cancel #1")
    assert owner.piece().state == "published"
