import json
from datetime import datetime

import yaml

from crew.chat.answers import NOTHING_CHANGED
from crew.chat.choice import NOT_POSSIBLE
from crew.chat.shortlist import EXAMPLES, TALK
from memory.messages import Reply
from memory.records import State
from tests.fakes.models import Answer, calls, calls_all, reading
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
    assert "exactly the answer in bold" in why.text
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
    examples = yaml.safe_load(EXAMPLES.read_text(encoding="utf-8"))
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


def test_two_questions_answered_at_once_are_not_asked_again(owner, models):
    rename = calls("change_team", step="rename", agent="writer", values=["scribe"])
    models.will(calls_all(rename, calls("set_setting", setting="daily_budget", value="2")))
    asked = owner.replies("@coordinator call the writer scribe, and two dollars a day")
    models.will(calls_all(*(calls("answer_question", question=question.id, answer="yes") for question in asked)))
    assert [reply.text[:5] for reply in owner.replies("yes to both")] == ["Done:", "Done:"]


def test_a_proposal_is_closed_once_its_amended_form_is_applied(owner, models):
    owner.say("set the daily budget to 2")
    owner.say("set the daily budget to 5")
    owner.say("yes")
    models.will("Hello.")
    owner.say("hello")
    assert "Open questions" not in models.prompt()


def test_nobody_is_asked_to_publish_a_draft_whose_change_was_refused(owner, models):
    owner.draft()
    models.will(calls_all(calls("drop_part", unit="section", number=9), calls("approve")), "Which section?")
    assert "question" not in [reply.kind for reply in owner.replies("lose the ninth bit and put it up")]


def test_a_model_may_cut_words_that_the_owner_only_described(owner):
    owner.draft()
    owner.ask("lose the place name", "replace_text", old="a week at Fern Hill", new="a week")
    assert "Fern Hill" not in owner.version().body


def test_an_answer_may_name_the_note_that_it_came_from(owner, models):
    owner.write("notes/Bike.md", "# Bike\n\nBought in 2019. Chain replaced in November by the shop at Quay Street.")
    models.will("The shop at Quay Street, in November (your Bike note).")
    assert "Quay Street, in November" in owner.say("@research who replaced my chain?").text


LOAN = "# Loan\n\nMy brother lent me 4,730 pounds for the bakery oven."
WITH_THE_LOAN = f"{ARTICLE} My brother lent me 4,730 pounds for the bakery oven."


def test_what_a_model_copies_from_a_note_into_feedback_goes_when_the_note_is_withheld(owner, models):
    owner.write("notes/Loan.md", LOAN)
    owner.draft()
    models.will("Your brother lent you 4,730 pounds for the bakery oven.")
    owner.say("@research how much was the loan for the oven?")
    owner.ask("@writer put that in", "revise", WITH_THE_LOAN, feedback="Add that my brother lent me 4,730 pounds.")
    assert "4,730" in owner.version().body and not owner.version().problems
    owner.write("notes/Loan.md", f"---\nprivate: true\n---\n{LOAN}")
    models.will("Fine.")
    owner.say("@writer is it any good?")
    assert "4,730" not in owner.version().body + models.prompt()


def test_feedback_that_points_to_the_notes_gives_the_writer_the_note(owner, models):
    owner.write("notes/Loan.md", LOAN)
    owner.draft()
    owner.say("/drafts")
    owner.app.team.library.refresh()
    owner.ask("add what the oven cost, it's in my notes", "revise", WITH_THE_LOAN, look_up="bakery oven")
    assert "4,730" in models.prompt()
    assert not owner.version().problems


def test_a_note_with_every_word_of_a_query_reaches_the_piece(owner, models, needs_model):
    needs_model("Xenova/all-MiniLM-L6-v2")
    owner.configure(embedding_model="Xenova/all-MiniLM-L6-v2")
    owner.write("notes/Loan.md", f"{LOAN} I repay him each month at the cafe.")
    models.will(reading("Family money needs a routine", ["bakery oven"]), "# Money\n\nIt needs a routine.")
    owner.say("Money in a family needs a routine, or it sours. Paying back in person made us closer than we were.")
    assert "4,730" in models.prompt()


def test_an_answer_in_another_language_than_its_note_is_not_lost(owner, models):
    owner.write("notes/Allotment.md", "# Allotment\n\nPlot 14 costs 62 pounds a year. I planted garlic in November.")
    models.will("Plot 14 kostet 62 Pfund im Jahr.")
    assert "62 Pfund" in owner.say("@research Was kostet laut meinen Notizen das allotment plot?").text


def test_forgetting_takes_a_replaced_fact_out_of_the_history_too(owner):
    owner.say("/remember I live in Leeds")
    owner.ask(
        "I live in York now, not Leeds",
        "remember",
        kind="fact",
        quote="I live in York now, not Leeds",
        replaces=["I live in Leeds"],
    )
    owner.ask("forget the old one", "forget", about="Leeds")
    owner.say("yes")
    assert "live in Leeds" not in str(owner.app.memory.store.rows("SELECT * FROM inbox"))


def test_two_approvals_in_one_message_take_a_yes_each(owner, models):
    owner.draft(EXCEL, f"{NOTE} I planned it in Excel.")
    owner.draft()
    models.will(calls_all(calls("approve", piece=1), calls("approve", piece=2)))
    owner.say("put both of them up")
    owner.say("yes")
    assert len(owner.posts) == 1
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
    assert "unschedule" in owner.say("the Excel tricks piece is way too long").text
    assert owner.piece(2).version == 1


def test_a_small_model_knows_a_draft_by_its_subject_after_it_has_been_retitled(owner, models):
    owner.say("/submit", attached="# Chess at lunch\n\nI lose daily.")
    owner.say('change the title to "Bishops Left Hanging"')
    owner.say("/submit", attached="# Tea\n\nI drink it.")
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    owner.say("reject the chess one")
    assert (owner.piece(1).state, owner.piece(2).state) == (State.REJECTED, State.WAITING)
