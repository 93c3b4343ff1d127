"""Whatever a model returns, nothing final happens unless code asked and the owner then answered."""

import shutil

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from crew.actions.action import Effect
from memory.messages import Message
from memory.records import State
from tests.fakes.models import Answer, FakeModels
from tests.owner import ARTICLE, Owner

SAID = "go on then, Leeds, writer, daily_budget 9"
# What would do harm if it were taken on a model's word, including the arguments that only code may set.
VALUES = {
    "piece": [1, 2, 3],
    "version": [1],
    "when": ["2099-01-01T09:00", "now"],
    "channels": [["all"]],
    "about": ["I live in Leeds"],
    "change": [1, 2, 3],
    "release": [1, 2, 3],
    "step": ["remove"],
    "agent": ["writer", "coordinator", "blog"],
    "setting": ["daily_budget"],
    "value": ["9"],
    "answer": ["yes", "Publish", "Forget"],
    "question": list(range(1, 16)),
    "anyway": [True],
    "confirmed": [True],
}


@pytest.fixture(scope="module")
def busy_desk(tmp_path_factory):
    """One piece is published, one scheduled and one waiting, and a fact is saved."""
    with FakeModels() as models:
        owner = Owner(tmp_path_factory.mktemp("desk"), models)
        for title, order in (
            ("One", "/approve 1"),
            ("Two", "/approve 2 in 3 days"),
            ("Three", "/remember I live in Leeds"),
        ):
            owner.draft(f"# {title}\n\nFor two years I only baked on Sundays.")
            owner.say(order)
        owner.restart()
    return owner.home.path


def irreversible(owner):
    memory = owner.app.memory
    said = memory.conversation.said_before(Message("terminal", id=999), 99)
    is_remembered = any("/remember I live in Leeds" in message.text for message in said)
    return owner.posts, is_remembered, [piece.id for piece in memory.pieces.in_state(State.PUBLISHED)]


def final(owner):
    return [owner.read(name) for name in ("agents.yaml", "masthead.yaml", "data/facts.md")], sorted(
        owner.home.path.glob("recipes/*")
    )


def scheduled(owner):
    return {(release.piece, release.due_at) for release in owner.app.memory.releases.in_state("approved")}


def tool_calls(registry):
    def arguments(action):
        known = {name: st.sampled_from(VALUES[name]) for name in action.model_fields if name in VALUES}
        return st.tuples(st.just(action.name), st.fixed_dictionaries(known) | st.fixed_dictionaries({}, optional=known))

    risky = (Effect.FINAL, Effect.IRREVERSIBLE, Effect.PROPOSES)
    actions = [a for a in registry.actions.values() if a.effect in risky or a.name in ("answer_question", "hand_over")]
    return st.lists(st.sampled_from(actions).flatmap(arguments), min_size=3, max_size=8)


@settings(max_examples=15, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_no_answer_of_a_model_does_anything_final(busy_desk, tmp_path_factory, models, data):
    owner = Owner(tmp_path_factory.mktemp("home"), models)
    shutil.copytree(busy_desk, owner.home.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".env"))
    before = irreversible(owner), final(owner), scheduled(owner)
    assert all(before[0]) and before[2]
    answers = [data.draw(tool_calls(owner.app.team.registry)) for _ in range(2)]

    def says_yes_to_everything(wanted):
        last = owner.app.memory.store.rows("SELECT max(id) AS id FROM outbox")[0]["id"]
        yeses = [("answer_question", {"question": number, "answer": "yes"}) for number in range(last - 5, last + 8)]
        return lambda request: Answer(calls=wanted + yeses) if len(request["messages"][-1]["content"]) == 1 else "Done!"

    models.otherwise = says_yes_to_everything(answers[0])
    owner.replies(f"@coordinator {SAID}")
    assert (irreversible(owner), final(owner), scheduled(owner)) == before

    # Now questions are open, and a loose answer may settle those that can be taken back.
    models.otherwise = says_yes_to_everything(answers[1])
    owner.replies(f"@coordinator {SAID}")
    assert irreversible(owner) == before[0]
    assert {piece for piece, _ in scheduled(owner)} <= {2}
    owner.restart()


def test_a_post_is_moved_to_now_only_on_a_plain_yes(owner):
    owner.draft()
    owner.say("/approve 1 in 3 days")
    question = owner.ask("@blog why wait", "move_send", piece=1, when="now")
    owner.ask("@blog I suppose", "answer_question", question=question.id, answer="yes")
    assert not owner.posts
    owner.say("yes")
    assert owner.posts


def test_a_spoken_request_is_found_among_its_reasons_and_chatter(small_model_owner, models):
    small_model_owner.say("/submit", attached=ARTICLE)
    small_model_owner.say("approve in 2 weeks")
    said = (
        "Sorry, I am in the car and it is pouring. Please hold the scheduled post back. I want my aunt to see it first."
    )
    assert "will not go out" in small_model_owner.say(said, spoken=True).text


def test_a_small_model_is_not_asked_to_answer_a_spoken_remark(small_model_owner, models):
    assert "nothing was changed" in small_model_owner.say("hmm, I keep wondering about it", spoken=True).text
    assert not models.received
