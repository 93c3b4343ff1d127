"""A consistent copy of the store and the owner's files."""

import sqlite3
import tempfile
import zipfile
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from crew.config.home_files import FACTS, PERSONA, RECIPES, ROSTER, SETTINGS
from integrations.errors import InputError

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
        target = self.home / "data" / "backups" / f"masthead-{timestamp()}{suffix}.zip"
        target.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            # Its own connection, so that the chat is not held up meanwhile.
            with closing(sqlite3.connect(self.home / STORE)) as source:
                source.execute("VACUUM INTO ?", [f"{scratch}/db"])
            with zipfile.ZipFile(f"{scratch}/zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.write(f"{scratch}/db", STORE)
                for path in self.files():
                    archive.write(path, path.relative_to(self.home))
            Path(scratch, "zip").rename(target)
        for old in self.all()[:-KEPT] if not suffix else ():
            old.unlink()
        return target

    def files(self) -> list[Path]:
        return [path for pattern in FILES for path in self.home.glob(pattern) if path.is_file()]


def timestamp() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
