"""Learns a style guide from posts that the owner wrote. It is proposed as a diff, like any change to a file."""

import re
import statistics
from dataclasses import dataclass

from pydantic import BaseModel, Field

from crew.checking.sentences import sentences
from crew.commands import Call, Command
from crew.config.changes import Changes
from crew.language import URL, links, word_count
from crew.learning.knowledge import STYLE
from crew.learning.lines import as_line
from crew.research.web import Web, side_by_side
from crew.roster import RosterFile
from crew.staff import Job, Staff
from integrations.errors import InputError
from memory.messages import Reply

LEARNED = "## Learned from my posts"
FEWEST_WORDS = 100
HEARS = re.compile(r"(?is)learn (?:my|the) (?:writing )?(?:style|voice)\b(.*)")


class Traits(BaseModel):
    traits: list[str] = Field(max_length=6)


@dataclass(frozen=True)
class StyleSamples:
    changes: Changes
    roster: RosterFile
    staff: Staff
    web: Web

    def commands(self) -> list[Command]:
        return [
            Command(
                "style",
                "learn your style from attached or linked posts",
                self.learn,
                HEARS,
                slow=True,
                takes_files=True,
            )
        ]

    def learn(self, call: Call) -> list[Reply]:
        failures: list[str] = []
        pages = side_by_side(self.web.read, links(call.argument), failures)
        text = "\n\n".join([call.message.attached, *(page.text for page in pages.values())]).strip()
        if word_count(text) < FEWEST_WORDS:
            raise InputError(
                " ".join([*failures, f"Attach or link posts of yours, with at least {FEWEST_WORDS} words in all."])
            )
        job = Job(self.roster.current().holder("edit"), "style", tier="editor")
        task = self.staff.prompts("learn_style", posts=text[: 4000 if self.staff.model(job).small else 30_000])
        traits = [trait for trait in self.staff.ask_for(Traits, job, task, 400).traits if not URL.search(trait)]
        lengths = [word_count(sentence.text) for sentence in sentences(text) if not sentence.is_heading]
        measured = f"Sentences run to about {statistics.median(lengths or [0]):.0f} words"
        own = self.changes.files.read(STYLE).partition(LEARNED)[0].rstrip()
        guide = "\n".join([own, "", LEARNED, "", *(f"- {as_line(line)}" for line in [measured, *traits]), ""]).lstrip()
        return [
            *map(Reply, failures),
            self.changes.propose("A style guide from those posts", {STYLE: guide}, call.message.id),
        ]
