"""The home's .env with the process's environment on top, and keeping its secrets out of sight."""

import io
import os
import re
from collections.abc import Collection, Mapping
from urllib.parse import unquote

from dotenv import set_key
from dotenv.parser import parse_stream

from crew.config.yaml_files import ConfigError
from integrations.files import read_text
from masthead.home import Home

SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|SMTP_URL")
# Anything shorter is likelier to be a word than a secret, unless it mixes letters with digits.
SHORTEST_SECRET = 12
SHORTEST_PASSWORD = 8
PASSWORD_IN_URL = re.compile(r"://[^:/@]*:(.+)@")


def load_environment(home: Home) -> dict[str, str]:
    saved = _saved(read_text(home.secrets)) if home.secrets.exists() else {}
    return saved | {name.upper(): value.strip() for name, value in os.environ.items() if value}


def _saved(text: str) -> dict[str, str]:
    """No message quotes a line, since it may hold a secret."""
    values: dict[str, str] = {}
    for entry in parse_stream(io.StringIO(text)):
        # An entry begins with the blank lines before it.
        original = entry.original.string
        line = entry.original.line + original[: len(original) - len(original.lstrip())].count("\n")
        if entry.error or (entry.key and entry.value is None):
            raise ConfigError(f".env, line {line}: write it as NAME=value, and close any quote.", line)
        if entry.key and (value := (entry.value or "").strip()):
            name = entry.key.upper()
            if value[0] in "“”‘’„":
                raise ConfigError(f".env, line {line}: {name} is in curly quotes; remove them.", line)
            is_one_word = name.endswith(("_KEY", "_TOKEN")) and not value.startswith("-----BEGIN")
            if is_one_word and not (value.isascii() and value.isprintable()):
                raise ConfigError(f".env, line {line}: {name} has a character that no key has; copy it again.", line)
            if values.setdefault(name, value) != value:
                raise ConfigError(f".env, line {line}: {name} is already set to something else; keep one.", line)
    return values


def save_secret(home: Home, name: str, value: str) -> None:
    home.path.mkdir(parents=True, exist_ok=True)
    home.secrets.touch(mode=0o600)
    set_key(home.secrets, name, value)


class Redactor:
    def __init__(self, environment: Mapping[str, str], also_named: Collection[str] = ()) -> None:
        """`also_named` are variables that hold a secret although their names do not say so."""
        values = [value for name, value in environment.items() if SECRET_NAME.search(name) or name in also_named]
        # Ghost's keys and Telegram's tokens are an id, a colon and the secret itself.
        values += [value.partition(":")[2] for value in values if value.count(":") == 1 and "/" not in value]
        passwords = [password for value in environment.values() for password in PASSWORD_IN_URL.findall(value)]
        secrets = set(filter(_could_be_secret, [*values, *passwords, *map(unquote, passwords)]))
        known = map(re.escape, sorted(secrets, key=len, reverse=True))
        # An Anthropic key is known by its shape, even before it has been saved.
        self._pattern = re.compile("|".join([*known, r"sk-ant-[\w-]{20,}"]))

    def __call__(self, text: str) -> str:
        return self._pattern.sub("[secret]", text)


def _could_be_secret(value: str) -> bool:
    mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return len(value) >= (SHORTEST_PASSWORD if mixed else SHORTEST_SECRET)
