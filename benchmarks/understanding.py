"""How often the embedded model does what an owner's message meant, and how soon.

`python -m benchmarks.understanding tuning` runs the messages that prompts may be tuned on, and lists the misses.
Without it, the held-out messages are run, and only figures are printed. Both sets are model-labelled.
"""

import json
import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks import OWN_DATA
from benchmarks.prose import EMBEDDING_MODEL
from crew.actions.action import Action, Call
from crew.actions.executor import Executor, Outcome
from crew.text.times import read_moment
from integrations.models.embeddings import Embedder
from memory.messages import Message, Reply
from tests.fakes.loopback import Response, Site
from tests.fakes.models import FakeModels
from tests.owner import ARTICLE, NOTE, Owner

EARLIER_PIECES = {
    "Fixing the tap": "The tap dripped for a month, and it was only a washer.",
    "What I charge: my day rate": "I raised my day rate, and lost no client over it.",
    "Excel tricks for freelancers": "One Excel sheet holds all of my invoices.",
}
# The labels call an answer to a question by these names, whatever its button then does.
ANSWERS = {"apply_change": "yes", "decline": "no"}


@dataclass(frozen=True)
class Turn:
    actions: list[Action]
    replies: list[Reply]
    failed: bool
    seconds: float
    now: datetime


def set_the_scene(owner: Owner, situation: str) -> None:
    if situation == "several":
        for title, sentence in EARLIER_PIECES.items():
            owner.draft(f"# {title}\n\n## First\n\n{sentence}\n\n## Then\n\nIt was worth it.", f"{sentence} {NOTE}")
        for command in (
            "/approve 1 anyway",
            "/approve 2 anyway Tuesday at 09:00",
            "/remind in 3 days to send the invoice to the printer",
            "/rule Never use exclamation marks",
            "no",
            "/remember I live in Leeds",
        ):
            owner.say(command)
    if situation == "proposal":
        owner.say("/team add an agent called translator that translates posts")
    elif situation != "empty":
        owner.draft(ARTICLE)
        owner.say('replace "For two years" with "For two whole years"')
    if situation == "asked":
        owner.say("ok")
    owner.write(".env", "")
    owner.restart()


def take_turn(owner: Owner, text: str) -> Turn:
    """The chat turn alone: any writing that it sets going is left undone."""
    app, actions, carry_out = owner.app, [], Executor._carry_out

    def note(executor: Executor, action: Action, call: Call) -> Outcome:
        actions.append(action)
        return carry_out(executor, action, call)

    with mock.patch.object(Executor, "_carry_out", note):
        started = time.monotonic()
        message_id = app.accept(Message("terminal", text))
        app.team.coordinator.answer_next("terminal")
        seconds = time.monotonic() - started
    replies = app.memory.conversation.replies_to(message_id)
    failed = any(reply.kind == "error" for reply in replies)
    return Turn(actions, replies, failed, seconds, datetime.now(app.team.zone))


def is_right(row: dict[str, Any], turn: Turn) -> bool:
    names = sorted(ANSWERS.get(action.name, action.name) for action in turn.actions)
    expected = [sorted(outcome) for outcome in row["expect"]]
    if row["situation"] == "asked" and ["yes"] in expected:
        expected.append(["approve"])
    if names not in expected or turn.failed:
        return False
    pieces = [getattr(action, "piece", None) for action in turn.actions] + [reply.piece for reply in turn.replies]
    if "piece" in row and any("piece" in type(a).model_fields for a in turn.actions) and row["piece"] not in pieces:
        return False
    times = [action.when for action in turn.actions if getattr(action, "when", "") not in ("", "now")]
    if "when" not in row:
        return names != ["approve"] or not times or row["situation"] == "asked"
    return any(_same_time(when, row["when"], turn.now) for when in times)


def _same_time(given: str, label: str, now: datetime) -> bool:
    ours, theirs = read_moment(given, now), read_moment(label, now)
    return ours == theirs if " at " in label or label.startswith("in ") else ours.date() == theirs.date()


def main(name: str = "held_out") -> None:
    rows = [json.loads(line) for line in (OWN_DATA / f"messages-{name}.jsonl").read_text("utf-8").splitlines()]
    right, seconds = 0, []
    # Each message has a home of its own, and they share the embedder so that it is warm.
    one_embedder = mock.patch("masthead.wiring.Embedder", cache(Embedder))
    with tempfile.TemporaryDirectory() as folder, FakeModels() as models, Site() as engine, one_embedder:
        engine.pages["/search"] = Response({"results": []})
        for situation in {row["situation"] for row in rows}:
            set_the_scene(Owner(Path(folder, situation), models), situation)
        # The first message only loads the model.
        for number, row in enumerate([rows[0], *rows]):
            owner = Owner(Path(folder, str(number)), models)
            shutil.copytree(Path(folder, row["situation"]), owner.home.path, dirs_exist_ok=True)
            owner.configure(embedding_model=EMBEDDING_MODEL, web_search="searxng", searxng_url=engine.url)
            turn = take_turn(owner, row["message"])
            owner.restart()
            if not number:
                continue
            right += is_right(row, turn)
            seconds.append(turn.seconds)
            if "held_out" not in name and not is_right(row, turn):
                print(f"{row}\n    {turn.actions} {[reply.text[:80] for reply in turn.replies]}", flush=True)
    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=10)[-1]
    print(
        f"{right} of {len(rows)} right ({right / len(rows):.0%}); median {median:.1f} s, 90th percentile {slow:.1f} s"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
