"""Imports crewai without what Masthead never uses: OpenAI's client, and two large tables."""

import importlib
import sys
from types import ModuleType

# crewai.task imports this for one isinstance check, on a provider that our agents never have.
PROVIDER = "crewai.llms.providers.openai.completion"
# Every provider's models, and the apps of crewai's hosted platform. Both are read only while crewai is imported.
TABLES = {"crewai.llms.context_window": "_CATALOG", "crewai_core.platform_catalog": "PLATFORM_CATALOG"}


def import_crewai() -> None:
    if "crewai" in sys.modules:
        return
    stand_in = ModuleType(PROVIDER)
    vars(stand_in)["OpenAICompletion"] = type("OpenAICompletion", (), {})
    sys.modules[PROVIDER] = stand_in
    try:
        importlib.import_module("crewai")
    finally:
        sys.modules.pop(PROVIDER, None)
    for module, table in TABLES.items():
        getattr(sys.modules.get(module), table, {}).clear()


import_crewai()
