"""The newsroom's round. A chosen story goes down the same pipeline as any other piece."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from crew.editorial.assignments import Assignments, Material
from crew.newsroom.curator import Curator
from crew.newsroom.filters import sift
from crew.newsroom.reflector import Reflector
from crew.newsroom.scout import Scout
from crew.team.notices import Notices
from crew.text.language import plural, shorten
from integrations.models.embeddings import Embedder
from memory import Memory
from memory.messages import Message, Reply, button
from memory.stories import Story
from memory.work import Brief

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
    notices: Notices
    now: Callable[[], datetime]

    def find(self) -> str:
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

    def pitches(self, *states: Literal["kept", "pitched"]) -> Reply | None:
        best = self.curator.best(self.now().timestamp(), *states)[:PITCHES]
        lines, buttons = [], []
        for number, story in enumerate(best, 1):
            self.memory.stories.mark(story, "pitched")
            sources = plural(len(self.memory.stories.reports_of(story)), "source")
            title = re.sub(r"[\[\]<>*`]", "", shorten(story.title, 120))
            lines.append(f"{number}. **{title}** ({story.category}, {sources}): {shorten(story.reason, 160)}")
            buttons.append(button(str(number), "write_story", str(number), story=story.id))
        return (
            Reply("\n".join(["Stories for you. Answer with a number.", "", *lines]), "question", buttons=buttons)
            if best
            else None
        )

    def write(self, story: Story, message: Message, recipe: str = "") -> Reply:
        """Only links go in as the request. A feed's own words are someone else's, like a forward."""
        reports = self.memory.stories.reports_of(story)
        links = [report.url for report in reports if report.url][:MOST_LINKS]
        # An event's page often lacks the date that the calendar gives.
        forwarded = "" if links and story.kind != "event" else f"{story.title}. {story.summary}"
        material = Material("\n".join(links), forwarded, brief=Brief(skip_angles=True), recipe=recipe)
        [reply, *_] = self.assignments.start(material, message)
        self.memory.stories.mark(story, "written", piece=reply.piece, written_at=self.now().timestamp())
        return reply
