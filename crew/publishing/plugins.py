"""Any other CMS, declared in plugins/NAME.yaml. Its endpoints become tools, and each write is a release."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from crew.config.yaml_files import YamlFile
from integrations.files import is_an_editors_own, read_text
from integrations.publishers.api import Api
from integrations.publishers.interface import Attempt, Post, Receipt
from memory.releases import PLUGIN

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# These are filled in by code from a draft, so that its text never passes through a model.
FROM_THE_DRAFT = {"title", "description", "slug", "markdown", "html"}


class Endpoint(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: str
    method: Annotated[Literal["GET", "POST", "PUT", "PATCH", "DELETE"], BeforeValidator(lambda v: str(v).upper())] = (
        "GET"
    )
    path: str = Field(pattern="^/")
    body: dict[str, Any] = {}

    @property
    def placeholders(self) -> set[str]:
        return set(PLACEHOLDER.findall(f"{self.path} {json.dumps(self.body)}"))

    @property
    def from_the_draft(self) -> set[str]:
        """None for a read, which is made unasked and so must carry nothing of a draft."""
        return set() if self.method == "GET" else self.placeholders & FROM_THE_DRAFT


class Auth(BaseModel):
    model_config = ConfigDict(extra="forbid")

    # The name of a variable in .env.
    secret: str
    header: str = "Authorization"
    prefix: str = "Bearer"


class Declaration(BaseModel):
    model_config = ConfigDict(extra="forbid")

    base_url: str = Field(pattern="^https?://")
    auth: Auth | None = None
    endpoints: dict[str, Endpoint]


@dataclass(frozen=True)
class Plugin:
    api: Api
    endpoints: dict[str, Endpoint]
    lacks: str
    repeatable_seconds: float = 0

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        request = json.loads(post.body)
        self.api.call(request["method"], request["path"], json=request["body"] or None)
        return Receipt(self.api.name)


def load_plugins(folder: Path, environment: Mapping[str, str]) -> dict[str, Plugin]:
    plugins = {}
    for path in sorted(path for path in folder.glob("*.y*ml") if not is_an_editors_own(path.name)):
        file = YamlFile(f"plugins/{path.name}", read_text(path), keep_case_under="body")
        declared, name = file.read(Declaration, file.data), re.sub(r"\W", "_", path.stem.lower())
        auth = declared.auth
        secret = environment.get(auth.secret.upper(), "") if auth else ""
        headers = {auth.header: f"{auth.prefix} {secret}".strip()} if auth else {}
        api = Api(name, declared.base_url, headers, auth.secret if auth else "")
        plugins[f"{PLUGIN}{name}"] = Plugin(
            api, declared.endpoints, f"{auth.secret} in .env" if auth and not secret else ""
        )
    return plugins


def path_of(endpoint: Endpoint, values: Mapping[str, Any]) -> str:
    return PLACEHOLDER.sub(lambda name: quote(str(values[name[1]]), safe="").replace(".", "%2E"), endpoint.path)


def filled(value: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: filled(item, values) for key, item in value.items()}
    if isinstance(value, list):
        return [filled(item, values) for item in value]
    literal = {"true": True, "false": False}.get(value, value)
    return PLACEHOLDER.sub(lambda name: str(values[name[1]]), value) if isinstance(literal, str) else literal
