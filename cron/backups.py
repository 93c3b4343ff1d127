"""A consistent copy of the store and the owner's files, and the way back from one."""

import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from crew.config.home_files import FACTS, PERSONA, RECIPES, ROSTER, SETTINGS
from crew.publishing.reports import uncertain_reply
from integrations.errors import InputError
from memory import Memory
from memory.store import Store
from memory.telegram_log import TelegramLog

KEPT = 7
STORE = "data/masthead.db"
# Not .env: a backup gets copied to places where secrets should not be.
FILES = (
    ROSTER,
    SETTINGS,
    PERSONA,
    FACTS,
    f"{RECIPES}/*",
    "voice/*",
    "skills/*",
    "prompts/*",
    "plugins/*",
    "data/images/*",
)


@dataclass(frozen=True)
class Backups:
    home: Path
    store: Store

    def all(self) -> list[Path]:
        return sorted((self.home / "data" / "backups").glob("masthead-*.zip"))

    def make(self, *, rotate: bool = True) -> Path:
        target = self.home / "data" / "backups" / f"masthead-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.zip"
        target.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            # Its own connection, so that the chat is not held up meanwhile.
            with closing(sqlite3.connect(self.store.path)) as source:
                source.execute("VACUUM INTO ?", [f"{scratch}/db"])
            with zipfile.ZipFile(f"{scratch}/zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.write(f"{scratch}/db", STORE)
                for path in self._files():
                    archive.write(path, path.relative_to(self.home))
            Path(scratch, "zip").rename(target)
        for old in self.all()[:-KEPT] if rotate else ():
            old.unlink()
        return target

    def restore(self, backup: Path) -> Path:
        """Returns a backup of what it replaced."""
        with tempfile.TemporaryDirectory(dir=self.home / "data") as scratch:
            try:
                with zipfile.ZipFile(backup) as archive:
                    archive.getinfo(STORE)
                    archive.extractall(scratch)
            except (zipfile.BadZipFile, KeyError) as error:
                raise InputError(f"{backup} is not a whole Masthead backup; choose another.") from error
            restored = Memory(Path(scratch, STORE).parent)
            with closing(restored.store):
                _set_aside_what_was_under_way(restored)
            previous = self.make(rotate=False)
            with (
                closing(sqlite3.connect(restored.store.path)) as source,
                closing(sqlite3.connect(self.store.path)) as live,
            ):
                source.backup(live)
            for path in self._files():
                path.unlink()
            for path in Backups(Path(scratch), self.store)._files():
                (target := self.home / path.relative_to(scratch)).parent.mkdir(exist_ok=True)
                shutil.copyfile(path, target)
            if (folder := self.home / RECIPES).is_dir() and not any(folder.iterdir()):
                folder.rmdir()
        return previous

    def _files(self) -> list[Path]:
        return [path for pattern in FILES for path in self.home.glob(pattern) if path.is_file()]


def _set_aside_what_was_under_way(memory: Memory) -> None:
    """It may since have been done, or called off. Only the owner can say whether a send still holds."""
    memory.conversation.close_everything()
    TelegramLog(memory.store).forget_waiting()
    for release in memory.releases.in_state("approved", "reserved"):
        memory.releases.move(release, "uncertain")
        question = uncertain_reply(memory, release, "It was still to be sent when the backup was made.")
        memory.conversation.post("terminal", replace(question, agent="blog"))
