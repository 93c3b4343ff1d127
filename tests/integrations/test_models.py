import pytest

from tests.fakes.loopback import Loopback, Response
from tests.fakes.models import Answer, calls
from tests.owner import NOTE


@pytest.mark.parametrize(
    ("stop", "told"),
    [
        ("max_tokens", "cut off"),
        ("refusal", "declined"),
        ("model_context_window_exceeded", "does not fit"),
        ("schema_enforcement_failed", "form that was asked for"),
    ],
)
def test_claudes_unusable_answers_are_errors_and_are_still_counted(owner, models, stop, told):
    models.will(Answer("Half an ans", stop=stop))
    reply = owner.say("hello")
    assert reply.kind == "error" and told in reply.text
    assert owner.app.memory.trace.cost_since(0) > 0


def test_a_paused_turn_is_continued(owner, models):
    models.will(Answer("Good ", stop="pause_turn"), "morning.")
    assert owner.say("hello").text == "Good morning."


def test_tiers_caching_structure_and_the_ledger(owner, models):
    owner.draft()
    brief, article = models.requests
    assert (brief["model"], article["model"]) == ("claude-haiku-5-5", "claude-sonnet-5-6")
    assert brief["output_config"]["format"]["type"] == "json_schema"
    assert "cache_control" not in article["system"][0]
    [entry] = (entry for entry in owner.app.memory.trace.of_piece(1) if entry.action.startswith("article@"))
    assert entry.cost == pytest.approx((entry.input_tokens * 2 + entry.output_tokens * 10) / 1e6)
    models.will("Hi.")
    owner.say("hello")
    assert models.requests[-1]["system"][0]["cache_control"] == {"type": "ephemeral"}


def test_a_model_without_a_list_price_still_counts(owner, models):
    owner.edit_roster("model: fast", "model: claude-of-the-future")
    models.will("Hi.")
    owner.say("hello")
    assert models.requests[0]["model"] == "claude-of-the-future"
    assert owner.app.memory.trace.cost_since(0) > 0


def test_an_openai_compatible_server_streams_tool_calls(small_model_owner, models):
    small_model_owner.configure(model="large:70b")
    models.will(calls("search_notes", query="sourdough"), "Twelve hours.")
    assert small_model_owner.say("@research open the sourdough one").text.startswith("Twelve hours.")
    assert models.requests[1]["messages"][-1]["role"] == "tool"
    assert small_model_owner.app.memory.trace.cost_since(0) == 0


def test_a_cut_off_answer_from_a_server_is_an_error(small_model_owner, models):
    models.will(Answer("Half", stop="length"))
    assert "cut off" in small_model_owner.say("do you think my posts are any good?").text


def test_an_answer_in_the_wrong_form_stops_the_piece(owner, models):
    models.will("no JSON here")
    assert "form that was asked for" in owner.say(f"/write {NOTE}").text


def test_material_that_does_not_fit_is_refused_not_trimmed(small_model_owner, models):
    small_model_owner.configure(model_context=1000)
    assert "does not fit" in small_model_owner.say(NOTE * 20).text
    assert not models.received


def test_a_server_that_is_down(owner, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with Loopback() as gone:
        owner.configure(model_url=gone.url, model="m")
    assert "does not answer; start it" in owner.say("do you think my posts are any good?").text


def test_a_busy_service_is_retried(owner, models):
    models.will(Response({"error": {"message": "busy"}}, 429, {"retry-after-ms": "1"}), "Hi.")
    assert owner.say("hello").text == "Hi."


def test_a_missing_gguf_names_the_other_two_ways(owner):
    owner.write(".env", "")
    owner.configure(embedded_model="nowhere.gguf")
    text = owner.say("do you think my posts are any good?").text
    assert "no file nowhere.gguf" in text and "ANTHROPIC_API_KEY" in text and "model_url" in text


def test_claude_is_not_waited_for_when_it_asks_for_an_hour(owner, models):
    models.will(Response({"error": {"message": "Rate limited."}}, 429, {"Retry-After": 3600}))
    assert "Rate limited" in owner.say("hello").text
