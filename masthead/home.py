"""The home folder: one owner's roster, settings, notes, blog and data."""

import os
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).parent
OWN_FILES = ("agents.yaml", "masthead.yaml", ".env", "recipes")


def shipped(name: str) -> Path:
    """A default file: inside the package once installed, and beside it in a checkout."""
    installed = PACKAGE / "shipped" / name
    return installed if installed.exists() else PACKAGE.parent / name


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def find(cls, option: str | None) -> "Home":
        if chosen := option or os.environ.get("MASTHEAD_HOME"):
            return cls(Path(chosen).expanduser().resolve())
        if Path("masthead.yaml").exists():
            return cls(Path.cwd())
        from platformdirs import user_data_path

        return cls(user_data_path("masthead"))

    @property
    def settings(self) -> Path:
        return self.path / "masthead.yaml"

    @property
    def secrets(self) -> Path:
        return self.path / ".env"

    @property
    def data(self) -> Path:
        return self.path / "data"

    def misnamed_file(self) -> tuple[str, str] | None:
        """One such as agents.yml or .env.txt, which would be passed over without a word, and its right name."""
        for path in (*self.path.glob("*"), *self.path.glob("recipes/*"), *self.path.glob("plugins/*")):
            name = path.relative_to(self.path).as_posix()
            meant = name.lower().removesuffix(".txt").replace(".yml", ".yaml")
            is_ours = (meant in OWN_FILES and path.is_dir() == (meant == "recipes")) or (
                "/" in name and meant.endswith(".yaml") and name.endswith(".txt")
            )
            # Some file systems ignore letter case.
            if is_ours and name != meant and not ((right := self.path / meant).exists() and right.samefile(path)):
                return name, meant
        return None

    def resolve(self, folder: str) -> Path:
        return self.path / Path(folder).expanduser()
