"""Any other CMS, declared in plugins/NAME.yaml. Its endpoints become tools, and each write is a release."""

import json
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from crew.commands import Call, Command
from crew.config.yaml_files import YamlFile
from crew.publishing.offers import Offers, ask_about
from crew.tools import Arguments, RunCommand, Tool, Use
from integrations.errors import InputError
from integrations.files import is_an_editors_own, read_text
from integrations.publishers.api import Api
from integrations.publishers.html import as_html
from integrations.publishers.interface import Attempt, Post, Receipt
from memory.messages import Reply
from memory.releases import PLUGIN

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# These are filled in by code from a draft, so that its text never passes through a model.
FROM_THE_DRAFT = {"title", "description", "slug", "markdown", "html"}
RESULT_CHARACTERS = 6000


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


@dataclass(frozen=True)
class PluginTools:
    plugins: Mapping[str, Plugin]

    def tools(self) -> list[Tool]:
        tools = []
        for destination, plugin in self.plugins.items():
            for name, endpoint in plugin.endpoints.items():
                fields: dict[str, Any] = dict.fromkeys(
                    sorted(endpoint.placeholders - endpoint.from_the_draft), (str, ...)
                )
                if endpoint.from_the_draft:
                    fields["draft"] = (int, ...)
                arguments = create_model(name, __base__=Arguments, **fields)
                run = partial(self._run, destination, name)
                tools.append(
                    Tool(f"{plugin.api.name}_{name}", endpoint.description, arguments, run, lacks=plugin.lacks)
                )
        return tools

    def _run(self, destination: str, name: str, use: Use, arguments: Arguments) -> str:
        plugin, values = self.plugins[destination], arguments.model_dump()
        if plugin.endpoints[name].method != "GET":
            raise RunCommand("plugin", json.dumps([destination, name, values]))
        use.private.append(
            result := json.dumps(plugin.api.call("GET", _path(plugin.endpoints[name], values)), ensure_ascii=False)
        )
        return result[:RESULT_CHARACTERS] + (" (cut off)" if len(result) > RESULT_CHARACTERS else "")


@dataclass(frozen=True)
class PluginWrites:
    plugins: Mapping[str, Plugin]
    offers: Offers

    def commands(self) -> list[Command]:
        return [Command("plugin", "", self.propose)]

    def propose(self, call: Call) -> list[Reply]:
        """The owner is shown the exact request, and only that can then be sent."""
        try:
            destination, name, values = json.loads(call.argument)
            memory, endpoint = self.offers.memory, self.plugins[destination].endpoints[name]
        except (ValueError, TypeError, KeyError) as error:
            raise InputError("A plugin is used through an agent that has its tool; ask that agent.") from error
        piece = memory.pieces.find(values["draft"]) if "draft" in values else None
        if "draft" in values and not (piece and piece.version):
            raise InputError(f"There is no draft #{values['draft']}.")
        if piece:
            if memory.pieces.version(piece).problems:
                raise InputError(f"{piece.label} has open problems; settle them first.")
            article = self.offers.article(piece)
            values |= {"title": article.title, "description": article.description, "slug": article.slug}
            values |= {"markdown": article.body, "html": as_html(article, str)}
        request = {"method": endpoint.method, "path": _path(endpoint, values), "body": _filled(endpoint.body, values)}
        post = Post(
            f"{endpoint.method} {request['path']}", json.dumps(request, ensure_ascii=False, indent=1), uuid.uuid4().hex
        )
        release = self.offers.make(piece, destination, post)
        return [ask_about(release, f"Send this to {destination.removeprefix(PLUGIN)}?\n\n````json\n{post.body}\n````")]


def _path(endpoint: Endpoint, values: Mapping[str, Any]) -> str:
    return PLACEHOLDER.sub(lambda name: quote(str(values[name[1]]), safe="").replace(".", "%2E"), endpoint.path)


def _filled(value: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(item, values) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, values) for item in value]
    literal = {"true": True, "false": False}.get(value, value)
    return PLACEHOLDER.sub(lambda name: str(values[name[1]]), value) if isinstance(literal, str) else literal
