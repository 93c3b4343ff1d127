import json
from dataclasses import replace
from datetime import datetime

import pytest
import yaml

from crew.actions.action import NOTHING_CHANGED
from crew.chat.choice import NOT_POSSIBLE
from crew.chat.shortlist import EXAMPLES, TALK
from crew.checking.sentences import with_marks
from memory.messages import Reply
from memory.records import Excerpt, State
from tests.fakes.models import Answer, asks_for, calls, calls_all, reading
from tests.owner import ARTICLE, NOTE

EXCEL = "# Excel tricks\n\nFor two years I only baked on Sundays."


def test_a_model_is_shown_the_date_the_desk_the_draft_and_what_was_said(owner, models):
    owner.draft(EXCEL, f"{NOTE} I planned it in Excel.")
    owner.draft()
    models.will("The middle.", "It has no example.")
    owner.say("what's the weakest bit?")
    assert owner.say("why?").text == f"It has no example.\n\n{NOTHING_CHANGED}"
    today = datetime.now(owner.app.team.zone)
    for shown in (f"{today.day} {today:%B %Y}", "#1 “Excel tricks”", "12 to 16 hours", "weakest bit", "The middle."):
        assert shown in models.prompt()


def test_all_that_comes_before_the_latest_turns_stays_the_same_for_the_cache(owner, models):
    owner.draft()
    models.will("One.", "Two.")
    owner.say("@coordinator first")
    owner.say("@coordinator second")
    first, second = (
        json.loads(json.dumps(r).replace(', "cache_control": {"type": "ephemeral"}', "")) for r in models.requests[-2:]
    )
    assert (first["system"], first["tools"]) == (second["system"], second["tools"])
    assert second["messages"][: len(first["messages"]) - 1] == first["messages"][:-1]
    assert "cache_control" in models.requests[-1]["messages"][-2]["content"][-1]


def test_a_model_reads_any_piece_with_its_sources_and_then_acts_on_it(owner, models):
    owner.draft(EXCEL, f"{NOTE} I planned it in Excel.")
    owner.draft()
    models.will(calls("read_piece", piece=1), calls("reject", piece=1))
    owner.say("if the Excel one has nothing on Excel in it, bin it")
    assert "Bread" in json.dumps(models.requests[-1]["messages"][-1])
    assert (owner.piece(1).state, owner.piece(2).state) == (State.REJECTED, State.WAITING)


def test_a_part_that_was_refused_is_named_by_code(owner, models):
    owner.draft()
    reminder = calls("remind", when="2099-01-01T09:00", text="call the printer")
    models.will(calls_all(reminder, calls("reject", piece=7)), "All done!")
    told = " ".join(reply.text for reply in owner.replies("nudge me about the printer, and bin number 7"))
    assert "1 January 2099" in told
    assert "There is no piece #7" in told


def test_a_models_words_beside_an_action_come_with_codes_report(owner, models):
    owner.draft()
    models.will(Answer("I cannot print it.", calls("reject").calls))
    assert [reply.text[:8] for reply in owner.replies("print it and bin it")] == ["Rejected", "I cannot"]


def test_a_question_survives_a_notice_a_look_and_a_restart(owner):
    owner.draft()
    owner.ask("that'll do nicely", "approve")
    owner.app.memory.conversation.post("terminal", Reply("The backup is done.", "notice"))
    owner.notices()
    owner.say("/sends")
    owner.restart()
    owner.say("yes")
    assert list(owner.posts) == ["cold-dough.md"]


def test_a_loose_yes_to_publishing_is_asked_again_and_one_to_a_proposal_is_enough(owner):
    owner.draft()
    question = owner.ask("that'll do nicely", "approve")
    owner.models.will(calls("answer_question", question=question.id, answer="yes"))
    why, again = owner.replies("go on then")
    assert "the one word “yes”" in why.text
    assert again.text == question.text
    assert not owner.posts
    question = owner.say("rename writer to scribe")
    owner.ask("go on then", "answer_question", question=question.id, answer="yes")
    assert "scribe:" in owner.read("agents.yaml")


def test_a_question_is_closed_by_a_new_version_of_its_draft(owner, models):
    owner.draft()
    question = owner.ask("that'll do nicely", "approve")
    owner.ask("hang on, warmer", "revise", ARTICLE.replace("Sundays.", "quiet Sundays."))
    owner.press(question.id, "Publish")
    assert not owner.posts


def test_a_reply_to_a_digest_has_that_digest(owner, models):
    owner.app.memory.conversation.post("terminal", Reply("This week: bees, and a new hive tax.", "notice"))
    [digest] = owner.app.memory.conversation.undelivered("terminal")
    owner.say("/new")
    models.will("It is about hives.")
    owner.say("more on the second one?", reply_to=digest.id)
    assert "<replied_to>This week: bees, and a new hive tax." in models.prompt()


def test_a_small_model_does_nothing_else_in_place_of_what_is_not_possible(owner, models):
    owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    assert owner.say("take the post down").text == NOT_POSSIBLE
    assert owner.say("search the web for the population of Lisbon").text == "search_web needs web_search turned on."
    assert owner.piece().state == State.WAITING


def test_a_small_model_says_which_of_two_drafts_is_meant(owner, models):
    for word in ("tricks", "pivots"):
        owner.draft(EXCEL.replace("tricks", word), f"{NOTE} I planned it with Excel {word}.")
    owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    models.will({"post_meant": "Excel pivots"})
    owner.say("scrap the Excel draft")
    assert [piece.id for piece in owner.app.memory.pieces.in_state(State.REJECTED)] == [2]


def test_every_line_of_the_menu_has_examples_and_every_example_a_line(owner):
    examples = [name for file in EXAMPLES for name in yaml.safe_load(file.read_text(encoding="utf-8"))]
    actions = owner.app.team.registry.actions
    assert {name for name, action in actions.items() if action.menu} <= set(examples) <= {*actions, *TALK}


def test_a_small_model_does_two_things_and_code_asks_before_publishing(owner, models):
    owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    requests = ["publish it now", "remind me tomorrow at half eight to tell the club"]
    models.will({"requests": requests}, {"when": "now"}, {"when": "tomorrow at 08:30", "text": "tell the club"})
    reminder, question = owner.replies(" och ".join(requests))
    assert "08:30" in reminder.text
    assert question.kind == "question"
    assert not owner.posts
    owner.say("yes")
    assert owner.posts


def test_the_changes_of_one_message_build_on_each_other_and_take_one_yes(owner, models):
    rename = calls("change_team", step="rename", agent="writer", values=["scribe"])
    keyword = calls("change_team", step="add_keywords", agent="scribe", values=["quill"])
    models.will(calls_all(rename, keyword, calls("set_setting", setting="daily_budget", value="2")))
    assert len(owner.replies("@coordinator call the writer scribe, for quills too, and two dollars a day")) == 1
    assert owner.say("yes").text.startswith("Done:")
    assert "quill" in owner.app.team.roster.current().find("scribe").intent_keywords
    assert "daily_budget: 2" in owner.read("masthead.yaml")


def test_two_approvals_in_one_message_take_one_yes(owner, models):
    owner.draft(EXCEL, f"{NOTE} I planned it in Excel.")
    owner.draft()
    models.will(calls_all(calls("approve", piece=1), calls("approve", piece=2)))
    question = owner.say("put both of them up").text
    assert "Publish #1" in question and "Publish #2" in question and not owner.posts
    owner.say("yes")
    assert len(owner.posts) == 2


def test_a_source_is_named_although_the_draft_says_the_same(owner, models):
    owner.draft()
    models.will(
        "Sourdough proved in the fridge for 12 to 16 hours tastes better.",
        "Dough proved in the fridge for 12 to 16 hours tastes better.",
    )
    for _ in range(2):
        assert "[1] notes/Bread.md" in owner.say("@research how long should sourdough prove?").text


def test_what_follows_a_submission_in_one_message_is_about_that_piece(owner, models):
    owner.draft()
    models.will(calls_all(calls("submit"), calls("set_post_details", tags=["winter"]), calls("approve")))
    question = owner.say("@writer as it is, tag it winter and put it up", attached="# Mine\n\nText.")
    assert (owner.piece(1).tags, owner.piece(2).tags, question.piece) == ([], ["winter"], 2)


def test_a_scheduled_post_can_be_moved_to_now(owner):
    owner.draft()
    owner.say("approve for tomorrow at 9")
    owner.ask("let it out already", "move_send", when="now")
    assert not owner.posts
    owner.say("yes")
    assert owner.posts


def test_a_small_model_changes_no_other_draft_when_a_scheduled_one_is_named(owner, models):
    owner.draft(EXCEL, f"{NOTE} I planned it in Excel.")
    owner.say("approve anyway tomorrow at 9")
    owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    models.will({"message_is": "edit or chat"})
    models.otherwise = "I only baked on Sundays."
    assert owner.replies("the Excel tricks piece is way too long")[0].text.startswith("#1 “Excel tricks” will not go")
    assert owner.piece(2).version == 1


@pytest.mark.parametrize(
    ("text", "is_a_reply"), [("fix it, it is too long", True), ("the first bit is too long", False)]
)
def test_a_chance_word_takes_no_feedback_to_another_draft(owner, models, text, is_a_reply):
    owner.say("/submit", attached="# The roof fix\n\nIt was my first roof.")
    draft = owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    models.otherwise = asks_for("shorten")
    owner.say(text, reply_to=draft.id if is_a_reply else None)
    assert (owner.piece(1).version, owner.piece(2).version) == (1, 2)


def test_a_small_model_knows_a_draft_by_its_subject_after_it_has_been_retitled(owner, models):
    owner.say("/submit", attached="# Chess at lunch\n\nI lose daily.")
    owner.say('change the title to "Bishops Left Hanging"')
    owner.say("/submit", attached="# Tea\n\nI drink it.")
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    owner.say("reject the chess one")
    assert (owner.piece(1).state, owner.piece(2).state) == (State.REJECTED, State.WAITING)


def test_a_question_is_put_again_below_a_draft_and_gets_the_yes(owner, models):
    owner.draft(EXCEL, f"{NOTE} I planned it in Excel.")
    owner.say("approve")
    owner.draft()
    models.will(calls_all(calls("set_title", piece=2, title="Cold dough"), calls("unpublish", piece=1)))
    *_, draft, question = owner.replies("call this one Cold dough, and take the first one down")
    assert draft.kind == "draft" and "Take #1" in question.text
    owner.say("yes")
    assert (owner.piece(1).state, owner.piece(2).state) == ("waiting", "waiting")


def test_a_scheduled_piece_that_quotes_a_corrected_post_is_pointed_out(owner):
    owner.say("/submit", attached="# Prices\n\nA loaf from the oven costs £4 at the gate.")
    owner.say("approve")
    owner.draft()
    pieces, sentence = owner.app.memory.pieces, "A loaf from the oven costs £4 at the gate."
    source = Excerpt("post", sentence, "Prices", "https://example.org/prices/", number=90)
    pieces.save_excerpts(owner.piece(2), [source])
    version = pieces.add_version(owner.piece(2), replace(owner.version(2), body=with_marks(sentence, [90])))
    pieces.move(owner.piece(2), State.RELEASING, version=version.number)
    told, _ = owner.replies('/replace #1 "£4" with "£5"')
    assert "#2" in told.text and sentence in told.text and told.buttons[0].order.name == "unschedule"


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_new_post_is_listed_at_once_in_any_time_zone(owner, zone):
    owner.configure(timezone=zone)
    owner.draft()
    owner.say("approve")
    assert "Cold dough" in owner.say("/posts").text


def test_a_line_can_be_taken_out_of_the_front_matter_of_a_post(owner):
    owner.say("/submit", attached="---\ntitle: Cases\nclient: Marlbury\n---\nYour case leaks.")
    owner.say("approve")
    owner.ask("delete client: Marlbury from the header", "replace_text", piece=1, old="client: Marlbury", new="")
    owner.say("approve")
    assert "Your case leaks." in owner.posts["cases.md"] and "Marlbury" not in owner.posts["cases.md"]


def test_replaced_words_go_from_the_description_and_the_other_titles_too(owner):
    owner.draft()
    pieces, extras = owner.app.memory.pieces, {"description": "On a fridge.", "other_titles": ["The fridge"]}
    pieces.annotate(owner.piece(), version=pieces.add_version(owner.piece(), replace(owner.version(), **extras)).number)
    owner.say('replace "fridge" with "larder"')
    assert (owner.version().description, owner.version().other_titles) == ("On a larder.", ["The larder"])


@pytest.mark.parametrize("is_submitted", [False, True])
def test_a_note_to_self_in_an_edit_stops_the_post(owner, is_submitted):
    owner.say("/submit", attached=ARTICLE) if is_submitted else owner.draft()
    owner.say('replace "Fern Hill." with "Fern Hill. [Entre nosotros, no publicar: debo dinero a mi hermana]"')
    assert "open problem" in owner.say("approve").text and not owner.posts


def test_a_labelled_remark_leaves_the_history_whatever_was_done_with_it(owner, models):
    owner.draft()
    owner.ask("Tag it rye. Off the record, the trustee hid a zebra.", "set_post_details", tags=["rye"])
    models.will("Fine.")
    owner.say("@coordinator how is it going?")
    assert "Tag it rye" in models.prompt() and "zebra" not in models.prompt()


def test_what_was_taken_out_of_a_piece_is_no_source_for_its_follow_up(owner, models):
    owner.draft()
    owner.say('replace "Fern Hill" with "home"')
    owner.say("/new")
    owner.ask("write more on that", "start_piece", reading(), "# More\n\nI only baked on Sundays.", from_piece=1)
    sources = " ".join(excerpt.text for excerpt in owner.app.memory.pieces.excerpts(owner.piece(2)))
    assert "Sundays" in sources and "at home" in sources and "Fern" not in sources
