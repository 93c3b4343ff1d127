"""No dependency opens a connection of its own."""

from urllib.parse import urlsplit

from tests.fakes.models import reading
from tests.owner import ARTICLE, NOTE

# Runs first in the product's process. It records each attempt, and stops any that would leave the machine.
WATCH = """
import sys

def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect", "socket.sendto"):
        host, port = (arguments if event == "socket.getaddrinfo" else arguments[1])[:2]
        print(f"connection {host}:{port}", file=sys.stderr)
        if host != "127.0.0.1":
            raise OSError("refused by the test")

sys.addaudithook(watch)
"""


def test_the_main_job_talks_to_the_model_server_and_nothing_else(owner, models, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(owner.write("watch/sitecustomize.py", WATCH).parent))
    models.will(reading(), ARTICLE, "Hello.")
    done = owner.run("say", "-", input=f"{NOTE}\napprove\nhello\n")
    reached = {line.split()[1] for line in done.stderr.splitlines() if line.startswith("connection ")}
    assert owner.posts and reached == {urlsplit(models.url).netloc}
