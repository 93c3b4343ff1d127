import json
import threading
from dataclasses import replace

import pytest

from memory.messages import Message
from tests.fakes.loopback import Response
from tests.fakes.models import Answer, calls, calls_all, reading, schema_of
from tests.owner import ARTICLE, KEY, NOTE, eventually


def test_hello_is_one_call_however_long_the_history(owner, models):
    owner.draft()
    models.otherwise = "Hello! " * 500
    for _ in range(12):
        models.received.clear()
        assert owner.say("hello").text.endswith("Hello!")
    assert len(models.received) == 1
    assert 15_000 < len(json.dumps(models.requests[0]["messages"])) < 30_000


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("/help", "/drafts"),
        ("/agents", "writer"),
        ("/drafts", "no open drafts"),
        ("/cost", "$0"),
        ("/cancel", "Nothing"),
        ("/new", "fresh"),
        ("approve", "no draft"),
        ("/show", "no "),
    ],
)
def test_commands_call_no_model(owner, models, command, answer):
    assert answer.lower() in owner.say(command).text.lower()
    assert not models.received


def test_a_misspelt_command_gets_a_suggestion(owner):
    assert "did you mean 'drafts'" in owner.say("/darfts").text


def test_a_turn_of_many_tool_calls_ends_and_keeps_its_thinking_valid(owner, models):
    both = Answer(calls=[("search_notes", {"query": "a"}), ("search_notes", {"query": "b"})])
    models.will(both, *[calls("search_notes", query=f"q{n}") for n in range(3)], "Nothing there.")
    assert owner.say("search for bees").text.startswith("Nothing there.")


def test_a_message_is_never_handed_back(owner, models):
    models.will(calls("hand_over", agent="research"), calls("hand_over", agent="coordinator"), "Found it.")
    assert owner.say("hmm").agent == "research"
    assert len(models.received) == 3


def test_a_hand_over_to_the_writer_passes_the_owners_own_words(owner, models):
    models.will(calls("hand_over", agent="writer"), reading(), "# Bread\n\nDough proved in the fridge tastes better.")
    assert owner.say("@coordinator sourdough, fridge, flavour").kind == "draft"
    assert owner.piece().said == "sourdough, fridge, flavour"


def test_new_forgets_the_conversation_but_not_the_drafts(owner, models):
    owner.draft()
    models.will("Hi.", "Hi.")
    owner.say("hello, I am Zed")
    owner.say("/new")
    owner.say("hello")
    assert "Zed" not in models.prompt()
    assert "Cold dough" in owner.say("/drafts").text


def test_an_accepted_message_is_answered_after_a_restart(owner):
    owner.app.accept(Message("terminal", "/drafts"))
    owner.restart()
    shown = []
    owner.app.catch_up("terminal", shown.append)
    owner.app.catch_up("terminal", shown.append)
    assert [reply.text for reply in shown] == ["There are no open drafts."]


def test_secrets_reach_no_prompt_reply_or_store(owner, models):
    owner.write("notes/Keys.md", f"The sourdough key is {KEY}")
    models.will(calls("search_notes", query="sourdough key"), Response({"error": {"message": f"bad {KEY}"}}, 400))
    reply = owner.say(f"search for {KEY}")
    assert reply.kind == "error"
    assert KEY not in reply.text + models.prompt(0) + models.prompt(1)
    assert KEY not in str(owner.app.memory.store.rows("SELECT * FROM inbox, outbox, trace"))


def test_an_oversized_message_is_refused(owner):
    assert "200,000" in owner.say("word " * 50_000).text


def test_the_budget_stops_a_piece_and_it_goes_on_without_repeating_work(owner, models):
    owner.configure(piece_budget=0.01)
    models.will(reading())
    assert "cap of $0.01" in owner.say(NOTE).text
    owner.configure(piece_budget=0.5)
    models.will(ARTICLE)
    assert owner.say("retry").kind == "draft"
    assert "Cold dough”: $0.00" in owner.say("/cost").text


def test_the_daily_budget_stops_chat_before_the_call(owner, models):
    owner.configure(daily_budget=0)
    assert "daily_budget" in owner.say("hello").text
    assert not models.received


def test_broken_settings_are_reported_and_the_earlier_ones_kept(owner):
    owner.say("/drafts")
    owner.write("masthead.yaml", "daily_budjet: 2\n")
    shown = []
    owner.app.say(Message("terminal", "/cost"), shown.append)
    assert "line 1: 'daily_budjet' is not a known key; did you mean 'daily_budget'?" in shown[0].text
    assert "$3.00" in shown[1].text


def test_an_answer_is_never_cut_at_crewais_own_phrases(owner, models):
    models.will("Thought: none. Final Answer: yes.\nAction: none")
    assert owner.say("hello").text == "Thought: none. Final Answer: yes.\nAction: none"


@pytest.mark.parametrize("promise", ["Got it, I'll tag it for you.", "I have scheduled the post.", "I've listed them."])
def test_a_deed_that_no_tool_did_is_never_reported(owner, models, promise):
    models.will(promise)
    assert owner.say("@blog see to it").text.endswith("_Nothing was changed._")


def test_a_small_model_does_not_retell_a_list(owner, models):
    owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    assert owner.say("what is waiting for me?").text == "- #1 “Cold dough”: version 1 waits for you"


@pytest.mark.parametrize("junk", ["", "0", "9" * 30, "#1.7 -1", "#9 x", "[1, 2, 3]", "{{ x }} \\ '%_ 💥", "²"])
def test_no_command_trips_over_its_argument(owner, models, junk):
    models.otherwise = lambda request: reading()(request) if schema_of(request) else ARTICLE
    owner.draft()
    for name in owner.app.team.registry.commands:
        told = " ".join(reply.text for reply in owner.replies(f"/{name} {junk}"))
        assert "fault of its own" not in told, name
        owner.replies("/retry #1")


def test_a_small_model_cannot_agree_to_a_request_in_any_words(small_model_owner, models):
    models.will("Got it, consider it gone.")
    assert small_model_owner.say("@blog not sure about it, I might sleep on it").text.endswith("_Nothing was changed._")


def test_any_agent_that_reads_has_its_answer_checked(owner, models):
    owner.edit_roster(add="\nchef: {role: Chef, goal: Cook., tools: [search_notes]}\n")
    models.will(calls("search_notes", query="sourdough"), "Sourdough proved in the fridge for 40 hours tastes better.")
    assert "40" not in owner.say("@chef how long?").text


@pytest.fixture
def hanging_model(owner, models):
    """A worker is busy with a message whose model does not answer until the test is over, or says so."""
    may_answer = threading.Event()
    models.will(lambda request: may_answer.wait(20) and calls("remind", when="2099-01-01T09:00", text="too late"))
    owner.app.accept(Message("terminal", "nudge me about it"))
    worker = threading.Thread(target=owner.app.team.coordinator.answer_next, args=["terminal"])
    worker.start()
    eventually(lambda: models.received)
    yield may_answer, worker
    may_answer.set()
    worker.join()


def test_cancel_frees_the_chat_from_a_hanging_model_whose_late_answer_does_nothing(owner, hanging_model):
    may_answer, worker = hanging_model
    assert "Stopped" in owner.say("/cancel").text
    worker.join(10)
    assert not worker.is_alive()
    may_answer.set()
    assert "too late" not in owner.say("/jobs").text


def test_a_command_is_answered_while_a_model_hangs(owner, hanging_model):
    assert owner.say("/drafts").text == "There are no open drafts."
    assert hanging_model[1].is_alive()


def test_the_next_agent_sees_what_the_first_has_done_and_does_the_rest(owner, models):
    owner.draft()
    owner.say("approve tomorrow")
    models.will(calls_all(calls("unschedule", piece=1), calls("hand_over", agent="writer")), calls("keep_idea"))
    replies = owner.replies("@coordinator hold that one, and jot down night trains for some day")
    assert all(reply.kind != "error" for reply in replies)
    assert (owner.piece(1).state, owner.piece(2).state) == ("waiting", "parked")


@pytest.mark.parametrize("is_refused_first", [False, True])
def test_an_answer_that_is_given_beside_a_hand_over_reaches_the_owner(owner, models, is_refused_first):
    advice, hand_over = "Raise them in spring.", calls("hand_over", agent="writer")
    first = replace(calls("approve", piece=9) if is_refused_first else hand_over, text=advice)
    models.will(first, *[hand_over] * is_refused_first, calls("keep_idea"))
    told = [reply.text for reply in owner.replies("@coordinator keep an idea on prices. When should I raise them?")]
    assert sum(advice in text for text in told) == 1 and owner.piece().state == "parked"
    assert advice in str(models.requests[-1])
