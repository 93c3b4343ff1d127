"""An owner at their desk, and the note and article that most tests share."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import yaml

from crew.config.home_files import HomeFiles
from masthead.app import App
from masthead.home import Home, shipped
from memory.messages import Message
from tests.fakes.models import calls, reading

ROOT = Path(__file__).parents[1]
PUBLIC_DATA = ROOT.parent / "shared" / "data"
KEY = "sk-ant-test-0123456789abcdefghijklmnop"
NOTE = (
    "Um, for two years I only baked on Sundays, because I thought sourdough needed a whole day at home. "
    "Then one night in March I put the dough in the fridge and went to bed. Oh, remind me to buy milk. "
    "Now it takes fifteen minutes of work and we get three loaves a week from the oven at Fern Hill."
)
ARTICLE = """# Cold dough

## Sundays

For two years I only baked on Sundays. [e1] One night in March I put the dough in the fridge. [e2]

## Why it works

Dough proved in the fridge for 12 to 16 hours tastes better.

## Now

It takes 15 minutes of work, and we get three loaves a week at Fern Hill."""
BREAD_NOTE = "# Bread\n\nSourdough proved in the fridge for 12 to 16 hours tastes better.\n"


class Owner:
    def __init__(self, folder, models):
        self.home, self.models = Home(folder), models
        self._app = None
        self.write(".env", f"ANTHROPIC_API_KEY={KEY}\nANTHROPIC_BASE_URL={models.url}\n")
        self._settings = {
            "embedding_model": "off",
            "claim_model": "off",
            "angles": "never",
            "web_search": "off",
            "timezone": "Europe/Berlin",
        }
        self.configure()
        self.write("notes/Bread.md", BREAD_NOTE)

    @property
    def app(self):
        self._app = self._app or App(self.home)
        return self._app

    def restart(self):
        if self._app:
            self._app.close()
        self._app = None

    def write(self, name, text):
        path = self.home.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, name):
        return HomeFiles(self.home.path, shipped).read(name)

    def notices(self):
        shown = []
        self.app.catch_up("terminal", shown.append)
        return [reply.text for reply in shown]

    def add_secrets(self, **values):
        values = dict(line.split("=", 1) for line in self.home.secrets.read_text().splitlines()) | values
        self.write(".env", "".join(f"{name}={value}\n" for name, value in values.items()))
        self.restart()

    def configure(self, **settings):
        self._settings |= settings
        self.write("masthead.yaml", yaml.safe_dump(self._settings))

    def edit_roster(self, old="", new="", add=""):
        text = self.read("agents.yaml")
        assert old in text
        self.write("agents.yaml", text.replace(old, new, 1) + add)

    def replies(self, text="", **fields):
        return self.app.say(Message("terminal", text, **fields), lambda reply: None)

    def say(self, text="", **fields):
        """The last reply."""
        return self.replies(text, **fields)[-1]

    def ask(self, text, action, /, *answers, **arguments):
        """Says what a large model takes for that action. `answers` are the model's in the work that follows."""
        self.models.will(calls(action, **arguments), *answers)
        return self.say(text)

    def press(self, reply_id, label):
        """A button of a stored reply. Returns the last reply to that."""
        [button] = [b for b in self.app.memory.conversation.reply(reply_id).buttons if b.label == label]
        return self.say(label, order=button.order, reply_to=reply_id)

    def draft(self, article=ARTICLE, note=NOTE):
        self.models.will(reading(), article)
        reply = self.say(note)
        assert reply.kind == "draft", reply.text
        return reply

    def piece(self, number=1):
        return self.app.memory.pieces[number]

    def version(self, number=1):
        return self.app.memory.pieces.version(self.piece(number))

    @property
    def posts(self):
        return {path.name: path.read_text() for path in sorted(self.home.path.glob("site/content/posts/*.md"))}

    def command(self, *arguments):
        return [sys.executable, "-m", "masthead", "--home", str(self.home.path), *map(str, arguments)]

    def run(self, *arguments, input=""):
        """The real command, in a process of its own."""
        return subprocess.run(self.command(*arguments), input=input, capture_output=True, text=True, timeout=120)

    @contextmanager
    def running(self, *arguments, **environment):
        pipes = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
            "text": True,
        }
        with subprocess.Popen(self.command(*arguments), env=os.environ | environment, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return result
