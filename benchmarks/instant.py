"""A model server that answers at once, in another process, and the measures that the benchmarks share."""

import json
import multiprocessing
import re
import statistics
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

import psutil

from tests.fakes.models import FakeModels, calls, reading, schema_of

STRUCTURED = {
    "queries": reading("A note", ["values"]),
    "corrected": {"sentences": []},
    "kinds": {"kinds": []},
    "advice": {"notes": [{"line": 1, "advice": "Say why."}]},
}
FEEDBACK = "make it warmer"
MAIL = "see to my mail"


def echo(request: dict[str, Any]) -> Any:
    """Writes what it was given, so that an article is as long as its material and passes the checks."""
    if schema := schema_of(request) and json.dumps(schema_of(request)):
        answer = next((answer for key, answer in STRUCTURED.items() if f'"{key}"' in schema), {"claims": []})
        return answer(request) if callable(answer) else answer
    task = request["messages"][-1]["content"]
    task = task if isinstance(task, str) else task[-1].get("text", "")
    if tools := [tool.get("name") or tool["function"]["name"] for tool in request.get("tools", [])]:
        return _chat(task.rpartition("</desk>")[2], tools)
    if "You are interviewing me" in task:
        return "What happened then?"
    if article := re.search(r"(?s)<article>(.*)</article>", task):
        return article[1]
    if excerpts := re.findall(r'(?s)<excerpt id="(e\d+)"[^>]*>(.*?)</excerpt>', task):
        return "# A note\n\n" + "\n\n".join(f"{text} [{mark}]" for mark, text in excerpts)
    return _chat(task, [])


def _chat(message: str, tools: list[str]) -> Any:
    if MAIL in message and "mail_inbox" in tools:
        return calls("mail_inbox")
    is_material = "<attached" in message or "(From a recording:)" in message
    if tools and (is_material or FEEDBACK in message):
        if "start_piece" not in tools:
            return calls("hand_over", agent="writer")
        return calls("start_piece", edit_attached=False) if is_material else calls("revise")
    found = re.search(r"<found.*\n.*?: (.*)", message)
    return found[1] if found else "Hello! Send me a voice note, an idea or a link."


class InstantModels:
    def __init__(self, fake: type[FakeModels] = FakeModels, answer: object = echo) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=_serve, args=(theirs, fake, answer), daemon=True)
        self._process.start()
        self.url = self._pipe.recv()

    def take_sizes(self) -> list[int]:
        """Of the requests since the last time."""
        self._pipe.send(True)
        return self._pipe.recv()

    def cost(self, work: Callable[[], object], rounds: int) -> tuple[float, float, float]:
        """The mean milliseconds of CPU, calls and request bytes. The CPU includes the local models' processes."""
        work()
        self.take_sizes()
        started = self._cpu_seconds()
        for _ in range(rounds):
            work()
        used, sizes = self._cpu_seconds() - started, self.take_sizes()
        return 1000 * used / rounds, len(sizes) / rounds, sum(sizes) / rounds

    def _cpu_seconds(self) -> float:
        children = [child for child in psutil.Process().children() if child.pid != self._process.pid]
        return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def _serve(pipe: Connection, fake: type[FakeModels], answer: object) -> None:
    with fake() as models:
        models.otherwise = answer
        pipe.send(models.url)
        while pipe.recv():
            pipe.send([len(request.body) for request in models.received + models.routine])
            models.received.clear()
            models.routine.clear()


def median_seconds(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)
