"""What each documented phrase means in its situation. One with no action is left to a model."""

import time

import pytest

from memory.messages import Message, Origin
from tests.fakes.models import FakeModels
from tests.owner import ARTICLE, Owner

# Situation, message, action and some of its arguments.
TABLE = [
    ("draft", "approve", "approve", {}),
    ("draft", "Ship it!", "approve", {}),
    ("draft", "publish", "approve", {}),
    ("draft", "yes", "approve", {}),
    ("draft", "looks good", "approve", {}),
    ("draft", "👍🏽", "approve", {}),
    ("draft", "approve for Tuesday at 9", "approve", {"when": "for Tuesday at 9"}),
    ("draft", "approve all", "approve", {"channels": ["all"]}),
    ("draft", "approve mastodon", "approve", {"channels": ["mastodon"]}),
    ("draft", "approve anyway", "approve", {"anyway": True}),
    ("draft", "/approve #1.1", "approve", {"piece": 1, "version": 1}),
    ("draft", "shorter", "revise", {"feedback": "shorter"}),
    ("draft", "drop the second section", "drop_part", {"unit": "section", "number": 2}),
    ("draft", "change the title to “Night dough”", "set_title", {"title": "Night dough"}),
    ("draft", 'replace "x" with "y"', "replace_text", {"old": "x", "new": "y"}),
    ("draft", "that's right", "settle_findings", {}),
    ("draft", "2 is right", "settle_findings", {"findings": [2]}),
    ("draft", "go back to version 1", "go_back", {"number": 1}),
    ("draft", "reject", "reject", {}),
    ("draft", "retry", "retry", {}),
    ("draft", "/cancel", "cancel", {}),
    ("draft", "set the slug to night-dough", "set_post_details", {"slug": "night-dough"}),
    ("draft", "save it as a draft on the blog", "save_as_blog_draft", {}),
    ("listed", "approve", "approve", {}),
    ("listed", "move it to Friday at 8", "move_send", {"when": "Friday at 8"}),
    ("listed", "unschedule", "unschedule", {}),
    ("listed", "unpublish 3", "unpublish", {"piece": 3}),
    ("listed", "it arrived", "mark_arrived", {}),
    ("listed", "posted", "mark_arrived", {}),
    ("listed", "send again", "resend", {}),
    ("listed", "What do you know about me?", "list_knowledge", {}),
    ("listed", "/undo 4", "undo", {"change": 4}),
    ("listed", "merge blog into research", "change_team", {"step": "merge", "agent": "research"}),
    ("listed", "my beat is jazz in Lisbon", "set_beat", {"about": "jazz in Lisbon"}),
    ("listed", "follow https://example.org/feed", "follow", {}),
    ("proposal", "yes", "apply_change", {}),
    ("proposal", "Ja", "apply_change", {}),
    ("proposal", "no", "decline", {}),
    ("listed", "yes", None, {}),
    ("listed", "shorter", None, {}),
    ("draft", "yes, but change the title", None, {}),
    ("draft", "maybe approve all", None, {}),
    ("draft", "approve once I have slept on it", None, {}),
    ("draft", "approve?", None, {}),
    ("draft", "don't publish", None, {}),
    ("draft", "publish it next Tuesday or so", None, {}),
    ("draft", "forget about Sundays", None, {}),
    ("draft", "add an estate agent to the story", None, {}),
    ("draft", "remove the estate agent", None, {}),
    ("draft", "I said Fernhill", None, {}),
]


@pytest.fixture(scope="module")
def meaning_of(tmp_path_factory):
    """Each situation is a chat of its own in one home."""
    with FakeModels() as models:
        owner = Owner(tmp_path_factory.mktemp("home"), models)
        owner.draft(ARTICLE)
    said = {"draft": ["/show"], "listed": ["/show", "/drafts"], "proposal": ["rename writer to scribe"]}
    for chat, texts in said.items():
        for text in texts:
            owner.app.say(Message(chat, text), lambda reply: None)
    coordinator = owner.app.team.coordinator

    def meaning(chat, text, **fields):
        message = Message(chat, text, id=999, sent_at=time.time(), **fields)
        return coordinator.understanding.understand(coordinator.surveyor.survey(message))

    yield meaning
    owner.restart()


@pytest.mark.xdist_group("phrases")
@pytest.mark.parametrize(("situation", "text", "name", "arguments"), TABLE)
def test_a_phrase_means(meaning_of, situation, text, name, arguments):
    meaning = meaning_of(situation, text)
    assert (meaning and meaning.action.name) == name
    if meaning:
        assert meaning.origin == Origin.EXACT
        assert meaning.action.model_dump().items() >= arguments.items()


@pytest.mark.xdist_group("phrases")
def test_an_ok_or_a_spoken_approval_is_not_exact(meaning_of):
    assert meaning_of("draft", "ok").origin == Origin.READ
    assert meaning_of("draft", "approve", spoken=True).origin == Origin.READ
