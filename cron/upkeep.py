"""Masthead's own chores, which the shipped recipes run."""

import os
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from crew.config.home_files import FACTS, PERSONA
from crew.language import plural
from crew.learning.nightly import NIGHTLY, NightlyLearning
from crew.notices import Notices
from crew.research.library import Library
from crew.staff import Job
from cron.backups import Backups
from cron.runner import Chore
from cron.watch import Watch
from integrations.errors import MastheadError
from memory import Memory
from memory.messages import Reply

EMBEDDING_SECONDS = 600
KEEP_TEMPORARY_SECONDS = 7 * 86_400


@dataclass(frozen=True)
class Upkeep:
    memory: Memory
    learning: NightlyLearning
    library: Library
    backups: Backups
    watch: Watch
    notices: Notices

    def chores(self) -> dict[str, Chore]:
        return {
            "update_persona": partial(self.learning.update, PERSONA),
            "update_memory": partial(self.learning.update, FACTS),
            "clean_up": self.clean_up,
            "back_up": lambda job: self.backups.make().name,
            "check_integrity": self.check_integrity,
            "refresh_sources": self.refresh_sources,
            "report_changes": self.report_changes,
        }

    def clean_up(self, job: Job) -> str:
        folder, removed = self.memory.folder / "tmp", 0
        if folder.is_symlink():
            raise MastheadError("data/tmp is a link, and nothing is deleted through one; make it a folder.")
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

    def refresh_sources(self, job: Job) -> str:
        if failures := self.library.refresh(self.library.sources, EMBEDDING_SECONDS):
            more = f" And {plural(len(failures) - 5, 'other')}." if len(failures) > 5 else ""
            raise MastheadError(f"{' '.join(failures[:5])}{more} The rest is up to date.")
        return ""

    def check_integrity(self, job: Job) -> str:
        if problems := self.watch.check().problems:
            raise MastheadError(f"{plural(len(problems), 'problem')} still open; /check lists them.")
        return ""

    def report_changes(self, job: Job) -> str:
        with self.memory.store.transaction():
            changes = self.memory.changes.applied_after(self.memory.store.kept("changes reported up to", 0))
            lines = [
                f"- {c.summary}, from message {c.message} (`/undo {c.id}`)" for c in changes if c.origin == NIGHTLY
            ]
            if lines:
                self.notices.post(Reply("\n".join(["Overnight:", "", *lines]), "notice"))
                self.memory.store.keep("changes reported up to", changes[-1].id)
        return f"reported {plural(len(lines), 'change')}" if lines else ""
