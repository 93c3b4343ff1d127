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
from memory.store import is_damaged
from memory.telegram_log import TelegramLog

KEPT = 7
REPLACED = "-replaced"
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

    def all(self) -> list[Path]:
        return sorted((self.home / "data" / "backups").glob("masthead-*.zip"))

    def latest(self) -> Path:
        """Not a copy of what a restore replaced, or a second restore would undo the first."""
        if found := [path for path in self.all() if not path.stem.endswith(REPLACED)]:
            return found[-1]
        raise InputError("There is no backup in data/backups; name the file to restore.")

    def make(self, suffix: str = "") -> Path:
        target = self.home / "data" / "backups" / f"masthead-{_now()}{suffix}.zip"
        target.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            # Its own connection, so that the chat is not held up meanwhile.
            with closing(sqlite3.connect(self.home / STORE)) as source:
                source.execute("VACUUM INTO ?", [f"{scratch}/db"])
            with zipfile.ZipFile(f"{scratch}/zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.write(f"{scratch}/db", STORE)
                for path in self._files():
                    archive.write(path, path.relative_to(self.home))
            Path(scratch, "zip").rename(target)
        for old in self.all()[:-KEPT] if not suffix else ():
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
            self._set_aside_a_damaged_store()
            previous = self.make(REPLACED)
            with (
                closing(sqlite3.connect(restored.store.path)) as source,
                closing(sqlite3.connect(self.home / STORE)) as live,
            ):
                source.backup(live)
            for path in self._files():
                path.unlink()
            for path in Backups(Path(scratch))._files():
                (target := self.home / path.relative_to(scratch)).parent.mkdir(exist_ok=True)
                shutil.copyfile(path, target)
            if (folder := self.home / RECIPES).is_dir() and not any(folder.iterdir()):
                folder.rmdir()
        return previous

    def _set_aside_a_damaged_store(self) -> None:
        store, prefix = self.home / STORE, f"damaged-{_now()}"
        for path in list(self.home.glob(f"{STORE}*")) if store.exists() and is_damaged(store) else ():
            path.rename(path.with_name(f"{prefix}-{path.name}"))
        store.touch(mode=0o600)

    def _files(self) -> list[Path]:
        return [path for pattern in FILES for path in self.home.glob(pattern) if path.is_file()]


def _now() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


def _set_aside_what_was_under_way(memory: Memory) -> None:
    """It may since have been done, or called off. Only the owner can say whether a send still holds."""
    memory.conversation.close_everything()
    TelegramLog(memory.store).forget_waiting()
    for release in memory.releases.in_state("approved", "reserved"):
        memory.releases.move(release, "uncertain")
        question = uncertain_reply(memory, release, "It was still to be sent when the backup was made.")
        memory.conversation.post("terminal", replace(question, agent="blog"))
