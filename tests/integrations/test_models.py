import json

import pytest

from crew.editorial.angles import Angles
from crew.editorial.brief import Wishes
from crew.team.answers import read_as
from integrations.models.claude import Claude
from integrations.models.embedded import Embedded
from integrations.models.interface import Request, Usage
from integrations.models.openai_compatible import OpenAICompatible
from tests.fakes.loopback import Loopback, Response
from tests.fakes.models import Answer, calls, calls_all, reading, wishes
from tests.outlets import free_port
from tests.owner import ARTICLE, NOTE

HELLO = Request("Be brief.", [{"role": "user", "content": "Hello"}], 10)
QUESTION = "do you think my posts are any good?"


@pytest.fixture
def no_waiting(monkeypatch):
    monkeypatch.setattr("crew.team.staff.SECONDS_BEFORE_RETRIES", (0, 0))


@pytest.fixture
def server(models):
    return OpenAICompatible("m", f"{models.url}/v1", "", small=False, context_tokens=32_768, thinking_tokens=0)


@pytest.mark.parametrize(
    ("stop", "told"),
    [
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
    models.will(*[Answer("Half", stop="length")] * 2)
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


def test_a_brief_with_too_many_entities_and_other_capitals_is_accepted(owner, models):
    brief = reading(entities=["Fern Hill", "March", "Sundays", "dough"], kinds=["Content", "Content", "Aside"])
    models.will(brief, ARTICLE)
    assert owner.say(f"/write {NOTE}").kind == "draft"
    assert "buy milk" not in models.prompt()
    schema = models.requests[0]["output_config"]["format"]["schema"]
    assert schema["required"] == list(schema["properties"])


def test_lists_are_trimmed_but_never_what_is_to_be_kept_private():
    angle = {"headline": "H", "outline": list("abcdef"), "sources": []}
    angles = read_as(Angles, json.dumps({"angles": [angle] * 5})).angles
    assert [angle.outline for angle in angles] == [list("abcd")] * 3
    read = read_as(Wishes, json.dumps(wishes(length="Not Said", unmentionable=list("ABCDEFG"))))
    assert (read.length, read.unmentionable) == ("not said", list("ABCDEFG"))


def test_thinking_that_uses_up_the_room_is_given_more_once(owner, models):
    models.will(*[Answer("Hi.", thinking_tokens=6000)] * 2)
    assert owner.say("hello").text == "Hi."
    assert [request["output_config"]["effort"] for request in models.requests] == ["medium", "low"]
    assert owner.app.memory.trace.cost_since(0) > models.requests[0]["max_tokens"] * 0.5 / 1e6
    models.will(*[Answer("Hi.", thinking_tokens=60_000)] * 2)
    assert "cut off" in owner.say("hello").text


def test_an_older_claude_is_asked_without_effort(models):
    models.will("Hi.")
    assert Claude("claude-haiku-4-5", "key", models.url).complete(HELLO, len).text == "Hi."


@pytest.mark.parametrize(("breaks", "told"), [("overloaded", "Overloaded"), ("closed", "broke"), ("severed", "broke")])
def test_an_answer_that_claude_breaks_off_is_asked_for_again(owner, models, no_waiting, breaks, told):
    models.will(Answer("Good", breaks=breaks), "Hi.", *[Answer("Good", breaks=breaks)] * 3)
    assert owner.say("hello").text == "Hi."
    assert told in owner.say("hello").text


@pytest.mark.parametrize("breaks", ["closed", "severed"])
def test_a_servers_dropped_stream_is_not_called_too_long(small_model_owner, models, no_waiting, breaks):
    models.will(*[Answer("Half", breaks=breaks)] * 3)
    assert "connection to the model broke" in small_model_owner.say(QUESTION).text


def test_a_web_page_in_place_of_an_answer(owner, models):
    models.otherwise = Response("<html>Sign in to the hotel's network</html>")
    assert "check ANTHROPIC_BASE_URL" in owner.say("hello").text
    owner.configure(model_url=f"{models.url}/v1", model="large:70b")
    assert "correct model_url" in owner.say("hello").text


def test_research_pays_for_the_cache_only_once_it_goes_on(owner, models):
    models.research = [calls("search_notes", query="sourdough")]
    owner.draft()
    first, second = (request.body for request in models.routine if b"<research_request" in request.body)
    assert b"cache_control" not in first and b"cache_control" in second


def test_an_unknown_claude_costs_as_much_as_the_dearest(models):
    unknown, dearest = (Claude(name, "key", models.url) for name in ("claude-of-the-future", "claude-fable-5"))
    assert unknown.price(Usage(1000, 1000)) == dearest.price(Usage(1000, 1000))


def test_openai_is_given_its_own_name_for_the_limit(server, models):
    models.server = "openai"
    models.will("Hi.")
    assert server.complete(HELLO, len).text == "Hi."
    assert models.requests[0]["max_completion_tokens"] == 10


@pytest.mark.parametrize("thinking", ["<think>They greet me.</think>\n\n", "They greet me.\n</think>\n\n"])
def test_thinking_is_left_out_and_given_room(server, models, thinking):
    models.will(f"{thinking}Hi.", f"{thinking}Hi.")
    assert server.complete(HELLO, len).text == "Hi."
    shown = []
    assert server.complete(HELLO, shown.append).text == "".join(shown) == "Hi."
    assert models.requests[1]["max_tokens"] > 1000


@pytest.mark.parametrize(
    "text",
    ["It writes <think> and then </think>.", "It ends with `</think>`.", "It ends at </think> too.", "<p>Hi</p>"],
)
def test_an_answer_may_speak_of_the_tags(server, models, text):
    models.will(text)
    shown = []
    assert server.complete(HELLO, shown.append).text == "".join(shown) == text


def test_geminis_calls_stay_apart_and_keep_their_signature(owner, models):
    owner.configure(model_url=f"{models.url}/v1", model="gemini")
    models.server = "gemini"
    models.will(calls_all(*(calls("search_notes", query=query) for query in ("sourdough", "fridge"))), "Twelve hours.")
    assert owner.say("@research open the sourdough one").text.startswith("Twelve hours.")
    assert [message["role"] for message in models.requests[1]["messages"][-2:]] == ["tool", "tool"]


def test_ollama_is_sent_nothing_that_it_would_drop(owner, models):
    owner.configure(model_url=f"{models.url}/v1", model="large")
    models.server = "ollama"
    text = owner.say("hello").text
    assert "4,096 tokens" in text and "OLLAMA_CONTEXT_LENGTH=32768" in text and not models.received
    models.ollama_context = 32_768
    models.will("Hi.")
    assert owner.say("hello").text == "Hi."


def test_an_answer_that_is_not_streamed_is_read(server, models):
    uses = [{"id": name, "function": {"name": name, "arguments": ""}} for name in ("a", "b")]
    choice = {"message": {"content": "Hi.", "tool_calls": uses}, "finish_reason": "tool_calls"}
    models.will(Response({"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}))
    answer = server.complete(HELLO, len)
    assert (answer.text, answer.failure, answer.usage) == ("Hi.", "", Usage(7, 2))
    assert [call["function"] for call in answer.tool_calls] == [{"name": name, "arguments": "{}"} for name in "ab"]


def test_an_embedded_model_that_dies_is_said_to_have_and_so_is_the_message(owner, monkeypatch, no_waiting):
    owner.write(".env", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(owner.home.path / "cache"))
    monkeypatch.setattr(Embedded, "_start", lambda self: {"url": f"http://127.0.0.1:{free_port()}", "key": "k"})
    told = owner.say(QUESTION).text
    assert "embedded model stopped" in told and "not carried out" in told and "model_url" not in told
