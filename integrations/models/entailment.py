"""Does this evidence entail that claim? Asked of a local model."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from integrations.models import hub
from integrations.models.child import Child

if TYPE_CHECKING:
    from integrations.models.deberta import Deberta

FILES = ["config.json", "tokenizer.json", "model.safetensors"]


class Entailment:
    def __init__(self, name: str, notify: hub.Notify) -> None:
        self.name, self._notify, self._child = name, notify, Child()

    def judge(self, evidence: str, claim: str) -> tuple[float, float]:
        """The chances of entailment and of contradiction."""
        return self._child.run(_judge, hub.prepared(self.name, FILES, self._notify, _convert), evidence, claim)


def _judge(folder: Path, evidence: str, claim: str) -> tuple[float, float]:
    return _model(folder).judge(evidence, claim)


@cache
def _model(folder: Path) -> "Deberta":
    from integrations.models.deberta import Deberta

    return Deberta(folder)


def _convert(source: Path, target: Path) -> None:
    from integrations.models import deberta

    deberta.convert(source, target)
