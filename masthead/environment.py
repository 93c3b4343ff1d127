"""The home's .env with the process's environment on top, and keeping its secrets out of sight."""

import io
import os
import re
from collections.abc import Mapping

from dotenv import dotenv_values, set_key

from integrations.files import read_text
from masthead.home import Home

SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|SMTP_URL")
# Anything shorter is likelier to be a word than a secret.
SHORTEST_SECRET = 12


def load_environment(home: Home) -> dict[str, str]:
    text = read_text(home.secrets) if home.secrets.exists() else ""
    saved = dotenv_values(stream=io.StringIO(text), interpolate=False)
    return {name.upper(): value.strip() for source in (saved, os.environ) for name, value in source.items() if value}


def save_secret(home: Home, name: str, value: str) -> None:
    home.path.mkdir(parents=True, exist_ok=True)
    home.secrets.touch(mode=0o600)
    set_key(home.secrets, name, value)


class Redactor:
    def __init__(self, environment: Mapping[str, str]) -> None:
        secrets = {v for name, v in environment.items() if SECRET_NAME.search(name) and len(v) >= SHORTEST_SECRET}
        known = map(re.escape, sorted(secrets, key=len, reverse=True))
        # An Anthropic key is known by its shape, even before it has been saved.
        self._pattern = re.compile("|".join([*known, r"sk-ant-[\w-]{20,}"]))

    def __call__(self, text: str) -> str:
        return self._pattern.sub("[secret]", text)
