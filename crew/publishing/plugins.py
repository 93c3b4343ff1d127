"""Any other CMS, declared in plugins/NAME.yaml. Its endpoints become tools, and each write is a release."""

import json
import re
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from crew.commands import Call, Command
from crew.publishing.rendering import Renderer
from crew.publishing.sends import Sends
from crew.tools import Arguments, RunCommand, Tool, Use
from crew.config.yaml_files import YamlFile
from integrations.errors import InputError
from integrations.files import read_text
from integrations.publishers.api import Api
from integrations.publishers.html import as_html
from integrations.publishers.interface import Attempt, Post, Receipt
from memory.messages import Reply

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
    for path in sorted(folder.glob("*.y*ml")):
        file = YamlFile(f"plugins/{path.name}", read_text(path), keep_case_under="body")
        declared, name = file.read(Declaration, file.data), re.sub(r"\W", "_", path.stem.lower())
        auth = declared.auth
        secret = environment.get(auth.secret.upper(), "") if auth else ""
        headers = {auth.header: f"{auth.prefix} {secret}".strip()} if auth else {}
        api = Api(name, declared.base_url, headers, auth.secret if auth else "")
        plugins[f"plugin:{name}"] = Plugin(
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
                fields: dict[str, Any] = dict.fromkeys(sorted(endpoint.placeholders - FROM_THE_DRAFT), (str, ...))
                fields |= {"draft": (int, ...)} if endpoint.placeholders & FROM_THE_DRAFT else {}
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
        return result[:RESULT_CHARACTERS] + " (cut off)" * (len(result) > RESULT_CHARACTERS)


@dataclass(frozen=True)
class PluginWrites:
    plugins: Mapping[str, Plugin]
    renderer: Renderer
    sends: Sends

    def commands(self) -> list[Command]:
        return [Command("plugin", "", self.propose)]

    def propose(self, call: Call) -> list[Reply]:
        """The owner is shown the exact request, and only that can then be sent."""
        destination, name, values = json.loads(call.argument)
        memory, endpoint = self.renderer.memory, self.plugins[destination].endpoints[name]
        piece = memory.pieces.find(values["draft"]) if "draft" in values else None
        if "draft" in values and not (piece and piece.version):
            raise InputError(f"There is no draft #{values['draft']}.")
        if piece:
            if memory.pieces.version(piece).problems:
                raise InputError(f"{piece.label} has open problems; settle them first.")
            article = self.renderer.article(piece, datetime.now().astimezone())
            values |= asdict(article) | {"markdown": article.body, "html": as_html(article, str)}
        request = {"method": endpoint.method, "path": _path(endpoint, values), "body": _filled(endpoint.body, values)}
        post = Post(
            f"{endpoint.method} {request['path']}", json.dumps(request, ensure_ascii=False, indent=1), uuid.uuid4().hex
        )
        release = self.renderer.offer(piece, destination, post)
        return [
            self.sends.ask(release, f"Send this to {destination.partition(':')[2]}?\n\n````json\n{post.body}\n````")
        ]


def _path(endpoint: Endpoint, values: Mapping[str, Any]) -> str:
    return PLACEHOLDER.sub(lambda name: quote(str(values[name[1]]), safe="").replace(".", "%2E"), endpoint.path)


def _filled(value: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(item, values) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, values) for item in value]
    literal = {"true": True, "false": False}.get(value, value)
    return PLACEHOLDER.sub(lambda name: str(values[name[1]]), value) if isinstance(literal, str) else literal
