"""The newsroom's chores and commands. A chosen story goes down the same pipeline as any other piece."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from crew.commands import Call, Command
from crew.config.changes import Changes
from crew.config.home_files import SETTINGS
from crew.config.yaml_editing import edit_yaml, key_of
from crew.editorial.assignments import Assignments
from crew.language import plural, shorten
from crew.newsroom.curator import Curator
from crew.newsroom.filters import sift
from crew.newsroom.reflector import Reflector
from crew.newsroom.scout import Scout
from crew.notices import Notices
from crew.staff import Job
from integrations.errors import InputError
from integrations.models.embeddings import Embedder
from memory import Memory
from memory.messages import Button, Message, Reply
from memory.stories import Story

PITCHES = 5
MOST_LINKS = 4


@dataclass(frozen=True)
class Newsroom:
    memory: Memory
    scout: Scout
    curator: Curator
    reflector: Reflector
    embedder: Embedder | None
    assignments: Assignments
    changes: Changes
    notices: Notices
    now: Callable[[], datetime]

    def chores(self) -> dict[str, Callable[[Job], str]]:
        chores: dict[str, Callable[[Job], str]] = {
            "scout": self.find,
            "curate": self.curate,
            "pitch": self.pitch,
            "write_top_story": self.write_top,
            "reflect": lambda job: self.reflector.reflect(job, self.now().timestamp()),
        }
        return chores if self.scout.beat.about else dict.fromkeys(chores, lambda job: "no beat is set")

    def commands(self) -> list[Command]:
        return [
            Command(
                "beat",
                "describe what you cover, as in: my beat is jazz in Lisbon",
                self.set_beat,
                re.compile(r"(?i)my beat is:? (.{3,200})"),
            ),
            Command(
                "follow",
                "add a feed or calendar to your beat",
                self.follow,
                re.compile(r"(?i)follow (?:the feed |the calendar )?((?:https?|webcal)://\S+)"),
            ),
            Command(
                "pitches",
                "the best stories that are waiting",
                lambda call: [self._pitches("kept", "pitched") or Reply("No story is waiting.")],
            ),
            Command("story", "", self.choose),
        ]

    def find(self, job: Job) -> str:
        failures: list[str] = []
        self.scout.scout(self.now(), failures)
        found = len(self.memory.stories.in_state("found"))
        sift(self.memory, self.scout.beat, self.embedder, self.now().timestamp())
        # Told once, and not again each day that it stays dead.
        if new := [failure for failure in failures if failure not in self.memory.store.kept("dead sources", [])]:
            self.notices.post(
                Reply("\n".join(["Some sources of your beat failed:", "", *(f"- {text}" for text in new)]), "notice")
            )
        self.memory.store.keep("dead sources", failures)
        return f"{found} new, {plural(len(failures), 'source')} failed"

    def curate(self, job: Job) -> str:
        self.curator.gate(job, self.now().timestamp())
        return f"{len(self.curator.best(self.now().timestamp(), 'kept'))} worth a piece"

    def pitch(self, job: Job) -> str:
        with self.memory.store.transaction():
            if reply := self._pitches("kept"):
                self.notices.post(reply)
        return "pitched" if reply else "nothing good today"

    def write_top(self, job: Job) -> str:
        with self.memory.store.transaction():
            best = self.curator.best(self.now().timestamp(), "kept", "pitched")
            return self._write(best[0], Message(self.notices.chat()), job.stage).text if best else "nothing good today"

    def choose(self, call: Call) -> list[Reply]:
        story = self.memory.stories.find(int(call.argument)) if re.fullmatch(r"\d{1,9}", call.argument) else None
        if story is None or story.piece:
            raise InputError("That story is not waiting to be written; /pitches shows those that are.")
        return [self._write(story, call.message)]

    def set_beat(self, call: Call) -> list[Reply]:
        return self._propose(
            call,
            f"Set your beat to “{call.argument}”",
            lambda beat: beat.update({key_of(beat, "about"): call.argument.rstrip(".")}),
        )

    def follow(self, call: Call) -> list[Reply]:
        kind = "calendars" if re.search(r"^webcal|\.ics\b|\?export", call.argument) else "feeds"
        addresses = list(dict.fromkeys([*getattr(self.scout.beat, kind), call.argument]))
        return self._propose(
            call, f"Add one to your beat's {kind}", lambda beat: beat.update({key_of(beat, kind): addresses})
        )

    def _propose(self, call: Call, summary: str, change: Callable[[Any], None]) -> list[Reply]:
        if not call.argument:
            raise InputError(f"Say what after /{call.name}; /help has an example.")

        def in_the_beat(settings: Any) -> None:
            key = key_of(settings, "beat")
            settings[key] = settings.get(key) or {}
            change(settings[key])

        return [
            self.changes.propose(
                summary, {SETTINGS: edit_yaml(self.changes.files.read(SETTINGS), in_the_beat)}, call.message.id
            )
        ]

    def _pitches(self, *states: Any) -> Reply | None:
        best = self.curator.best(self.now().timestamp(), *states)[:PITCHES]
        lines, buttons = [], []
        for number, story in enumerate(best, 1):
            self.memory.stories.mark(story, "pitched")
            sources = plural(len(self.memory.stories.reports_of(story)), "source")
            title = re.sub(r"[\[\]<>*`]", "", shorten(story.title, 120))
            lines.append(f"{number}. **{title}** ({story.category}, {sources}): {shorten(story.reason, 160)}")
            buttons.append(Button(str(number), f"/story {story.id}", [str(number)]))
        return (
            Reply("\n".join(["Stories for you. Answer with a number.", "", *lines]), "question", buttons=buttons)
            if best
            else None
        )

    def _write(self, story: Story, message: Message, recipe: str = "") -> Reply:
        """Only links go in as the request. A feed's own words are someone else's, like a forward."""
        reports = self.memory.stories.reports_of(story)
        links = [report.url for report in reports if report.url][:MOST_LINKS]
        material = "" if links and not story.summary.startswith("It is on ") else f"{story.title}. {story.summary}"
        request = Message(message.chat, "\n".join(["Just write it.", *links]), forwarded=material, id=message.id)
        [reply, *_] = self.assignments.start(request, recipe=recipe)
        self.memory.stories.mark(story, "written", piece=reply.piece, written_at=self.now().timestamp())
        return reply
