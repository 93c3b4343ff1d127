"""Masthead's own chores, which the shipped recipes run."""

import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from crew.actions.action import Action, Call, Effect
from crew.config.home_files import FACTS, PERSONA
from crew.learning.from_edits import EditLearning
from crew.learning.nightly import NightlyLearning
from crew.newsroom.stories import Newsroom
from crew.research.library import Library
from crew.team.notices import Notices
from crew.team.staff import Job
from crew.text.language import plural
from cron.backups import Backups
from cron.watch import Watch
from integrations.errors import MastheadError
from memory import Memory
from memory.messages import Message, Reply

EMBEDDING_SECONDS = 600
KEEP_TEMPORARY_SECONDS = 7 * 86_400
NOTHING_GOOD = "nothing good today"


@dataclass(frozen=True)
class Upkeep:
    """What the chores work with."""

    memory: Memory
    learning: NightlyLearning
    library: Library
    backups: Backups
    watch: Watch
    newsroom: Newsroom
    notices: Notices
    from_edits: EditLearning


class Chore(Action):
    effect, is_upkeep, in_chat, slow = Effect.UNDOABLE, True, False, True
    needs_a_beat: ClassVar[bool] = False

    def run(self, upkeep: Upkeep, call: Call) -> str:
        if call.job is None:
            raise MastheadError(f"Only a recipe can run {self.name}.")
        if self.needs_a_beat and not upkeep.newsroom.scout.beat.about:
            return "no beat is set"
        return self.do(upkeep, call.job)

    def do(self, upkeep: Upkeep, job: Job) -> str:
        """Returns a few words on what it did, or nothing if there was nothing to do."""
        raise NotImplementedError


class UpdatePersona(Chore):
    name = "update_persona"

    def do(self, upkeep: Upkeep, job: Job) -> str:
        learned = upkeep.learning.update(PERSONA, job)
        if proposal := upkeep.from_edits.proposal(job):
            upkeep.notices.post(proposal)
        return ", ".join(filter(None, [learned, "a rule proposed" if proposal else ""]))


class UpdateMemory(Chore):
    name = "update_memory"

    def do(self, upkeep: Upkeep, job: Job) -> str:
        return upkeep.learning.update(FACTS, job)


class BackUp(Chore):
    name = "back_up"

    def do(self, upkeep: Upkeep, job: Job) -> str:
        return upkeep.backups.make().name


class CleanUp(Chore):
    name = "clean_up"

    def do(self, upkeep: Upkeep, job: Job) -> str:
        folder, removed = upkeep.memory.folder / "tmp", 0
        if folder.is_symlink():
            raise MastheadError("data/tmp is a link, and nothing is deleted through one; make it a folder.")
        # After a long stop, a recording that has not been heard yet may be among the old files.
        if upkeep.memory.conversation.has_unread_files():
            return "left for the next night, as a file is waiting to be read"
        # os.walk does not follow links, and a link's own age is what counts.
        for parent, folders, files in os.walk(folder, topdown=False):
            for path in (Path(parent, name) for name in files + folders):
                old = time.time() - path.lstat().st_mtime > KEEP_TEMPORARY_SECONDS
                if old and (path.is_symlink() or not path.is_dir()):
                    path.unlink()
                    removed += 1
                elif old and not any(path.iterdir()):
                    path.rmdir()
        return f"removed {plural(removed, 'file')}" if removed else ""


class RefreshSources(Chore):
    name = "refresh_sources"

    def do(self, upkeep: Upkeep, job: Job) -> str:
        if failures := upkeep.library.refresh(upkeep.library.sources, EMBEDDING_SECONDS):
            more = f" And {plural(len(failures) - 5, 'other')}." if len(failures) > 5 else ""
            raise MastheadError(f"{' '.join(failures[:5])}{more} The rest is up to date.")
        return ""


class CheckIntegrity(Chore):
    name = "check_integrity"

    def do(self, upkeep: Upkeep, job: Job) -> str:
        upkeep.watch.integrity.registry.outside.list_again()
        if problems := upkeep.watch.check().problems:
            raise MastheadError(f"{plural(len(problems), 'problem')} still open; /check lists them.")
        return ""


class ReportChanges(Chore):
    name, slow = "report_changes", False

    def do(self, upkeep: Upkeep, job: Job) -> str:
        store = upkeep.memory.store
        changes = upkeep.memory.changes.applied_after(store.kept("changes reported up to", 0))
        lines = [f"- {c.summary}, from message {c.message} (`/undo {c.id}`)" for c in changes if c.kind == "learned"]
        if not lines:
            return ""
        upkeep.notices.post(Reply("\n".join(["Overnight:", "", *lines]), "notice"))
        store.keep("changes reported up to", changes[-1].id)
        return f"reported {plural(len(lines), 'change')}"


class Scout(Chore):
    name, needs_a_beat = "scout", True

    def do(self, upkeep: Upkeep, job: Job) -> str:
        return upkeep.newsroom.find()


class Curate(Chore):
    name, needs_a_beat = "curate", True

    def do(self, upkeep: Upkeep, job: Job) -> str:
        curator, now = upkeep.newsroom.curator, upkeep.newsroom.now().timestamp()
        curator.gate(job, now)
        return f"{len(curator.best(now, 'kept'))} worth a piece"


class Pitch(Chore):
    name, needs_a_beat, slow = "pitch", True, False

    def do(self, upkeep: Upkeep, job: Job) -> str:
        if pitches := upkeep.newsroom.pitches("kept"):
            upkeep.notices.post(pitches)
        return "pitched" if pitches else NOTHING_GOOD


class WriteTopStory(Chore):
    name, needs_a_beat, slow = "write_top_story", True, False

    def do(self, upkeep: Upkeep, job: Job) -> str:
        newsroom = upkeep.newsroom
        best = newsroom.curator.best(newsroom.now().timestamp(), "kept", "pitched")
        return newsroom.write(best[0], Message(upkeep.notices.chat()), job.stage).text if best else NOTHING_GOOD


class Reflect(Chore):
    name, needs_a_beat = "reflect", True

    def do(self, upkeep: Upkeep, job: Job) -> str:
        return upkeep.newsroom.reflector.reflect(job, upkeep.newsroom.now().timestamp())


ACTIONS: list[type[Action]] = [
    UpdatePersona, UpdateMemory, BackUp, CleanUp, RefreshSources, CheckIntegrity, ReportChanges,
    Scout, Curate, Pitch, WriteTopStory, Reflect,
]  # fmt: skip
