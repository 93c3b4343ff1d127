"""The owner's editable files by name. One that the home lacks is read from the shipped defaults."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from integrations.files import is_an_editors_own, read_text, stamp_of, write_atomically

ROSTER = "agents.yaml"
SETTINGS = "masthead.yaml"
PERSONA = "data/persona.md"
FACTS = "data/facts.md"
RECIPES = "recipes"


@dataclass(frozen=True)
class HomeFiles:
    folder: Path
    shipped: Callable[[str], Path]
    # Texts that stand in for files, to try an edit before it is made.
    pretend: Mapping[str, str] = field(default_factory=dict)

    def with_texts(self, texts: Mapping[str, str]) -> "HomeFiles":
        return replace(self, pretend={**self.pretend, **texts})

    def path(self, name: str) -> Path:
        top = name.partition("/")[0]
        from_defaults = top in (ROSTER, RECIPES) and not (self.folder / top).exists()
        return self.shipped(name) if from_defaults else self.folder / name

    def read(self, name: str) -> str:
        if name in self.pretend:
            return self.pretend[name]
        return read_text(path) if (path := self.path(name)).exists() else ""

    def recipes(self) -> list[str]:
        files = (path for path in self.path(RECIPES).iterdir() if path.suffix.lower() in (".yaml", ".yml"))
        names = {f"{RECIPES}/{path.name}" for path in files if not is_an_editors_own(path.name)}
        names |= {name for name in self.pretend if name.startswith(f"{RECIPES}/")}
        return sorted(name for name in names if self.pretend.get(name) != "")

    def stamp(self) -> str:
        """Changes with the roster, the recipes, the persona and the facts."""
        return stamp_of(
            [self.path(ROSTER), self.folder / PERSONA, self.folder / FACTS, *sorted(self.path(RECIPES).iterdir())]
        )

    def write(self, name: str, text: str) -> None:
        if name.startswith(f"{RECIPES}/"):
            self.adopt_recipes()
        # Through a link, so that a file kept elsewhere stays linked.
        path = (self.folder / name).resolve()
        # Without its file, the shipped roster would stand in unannounced.
        if text or name == ROSTER:
            write_atomically(path, text)
        else:
            path.unlink(missing_ok=True)

    def adopt_recipes(self) -> None:
        """A recipes folder replaces the shipped one, so it starts as a copy of it."""
        if not (self.folder / RECIPES).exists():
            for name in self.recipes():
                write_atomically(self.folder / f".{RECIPES}" / Path(name).name, self.read(name))
            (self.folder / f".{RECIPES}").rename(self.folder / RECIPES)
