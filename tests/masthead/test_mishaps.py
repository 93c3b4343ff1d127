"""A full disk and Ctrl-C each get one sentence, and lose nothing."""

import os
import signal
import subprocess
import threading

import pytest

from integrations.errors import MastheadError
from memory.messages import Message
from tests.browsing import log_in, visitor
from tests.fakes.models import reading
from tests.owner import ARTICLE, NOTE, eventually
from tests.serving import serving

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs signals and resource limits")


def fill_the_disk(owner):
    """SQLite then fails as it does with no space left. Returns the way to make room again."""
    store = owner.app.memory.store
    store.rows("PRAGMA max_page_count = 1")
    return lambda: store.rows("PRAGMA max_page_count = 1000000")


def test_with_no_room_at_all_a_command_says_so(owner):
    owner.draft()
    owner.restart()
    done = subprocess.run(
        ["sh", "-c", 'ulimit -f 0; exec "$@"', "-", *owner.command("say", "approve")], capture_output=True
    )
    assert done.returncode == 1 and done.stderr.count(b"\n") == 1 and b"disk is full" in done.stderr
    assert "Published" in owner.say("approve").text


def test_a_disk_that_fills_during_the_writing_pauses_the_piece(owner, models):
    undo, long = [], f"{ARTICLE}\n\n{'You should try it. ' * 500}"
    models.will(reading(), lambda request: undo.append(fill_the_disk(owner)) or long)
    assert "disk is full" in owner.say(NOTE).text
    undo[0]()
    models.will(ARTICLE)
    assert owner.say("retry").kind == "draft"


def test_the_desk_says_that_the_disk_is_full(owner):
    with serving(owner) as server, visitor(server) as client:
        log_in(client, owner.app)
        fill_the_disk(owner)
        assert "disk is full" in client.post("/chat", data={"text": NOTE * 100}).text


def test_ctrl_c_during_the_writing_loses_nothing(owner, models):
    go_on = threading.Event()
    models.will(reading(), lambda request: go_on.wait(60) and ARTICLE)
    with owner.running("say", NOTE) as process:
        eventually(lambda: len(models.received) == 2, 60)
        process.send_signal(signal.SIGINT)
        try:
            told = process.communicate(timeout=30)[0]
        finally:
            go_on.set()
    assert process.returncode == 130 and "Stopped;" in told and "Traceback" not in told
    models.will(ARTICLE)
    assert "version 1" in owner.notices()[-1]


def test_an_approval_that_meets_a_full_disk_is_carried_out_later(owner):
    owner.say("/submit", attached=f"# Mine\n\n{'A long article. ' * 5000}")
    owner.app.accept(Message("terminal", "approve"))
    make_room = fill_the_disk(owner)
    with pytest.raises(MastheadError, match="is kept"):
        owner.notices()
    make_room()
    assert "Published" in owner.notices()[-1] and owner.posts
