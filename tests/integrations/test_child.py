import os
import subprocess
import sys

import pytest

from integrations.errors import ServiceError
from integrations.models import child
from tests.owner import eventually


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_it_is_kept_while_used_ends_when_idle_and_starts_again(monkeypatch):
    runner = child.Child()
    assert runner.run(os.getpid) == runner.run(os.getpid) != os.getpid()
    monkeypatch.setattr(child, "IDLE_SECONDS", 0.1)
    runner = child.Child()
    first = runner.run(os.getpid)
    eventually(lambda: not is_running(first))
    assert runner.run(os.getpid) != first


def test_an_error_is_raised_here_and_printing_does_no_harm():
    runner = child.Child()
    runner.run(print, "noise")
    with pytest.raises(ValueError, match="twelve"):
        runner.run(int, "twelve")


def test_a_crash_is_one_sentence_and_the_next_call_works():
    runner = child.Child()
    with pytest.raises(ServiceError, match="lack of memory"):
        runner.run(os._exit, 9)
    assert runner.run(int, "12") == 12


def test_it_ends_with_its_parent_in_the_middle_of_a_job():
    script = (
        "import os, threading, time; from integrations.models.child import Child; child = Child(); child.run(int); "
        "threading.Timer(0.2, os._exit, [0]).start(); child.run(time.sleep, 100)"
    )
    # This waits for the pipes, which the child holds too.
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=30).returncode == 0
