"""A plugin's endpoints as actions. A read runs at once, and each write is a release."""

import json
import uuid
from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import Field, create_model

from crew.actions.action import Action, Call, Effect, Result
from crew.actions.desk import Desk
from crew.publishing.offers import ask_about
from crew.publishing.plugins import Endpoint, Plugin, filled, path_of
from integrations.errors import InputError
from integrations.publishers.html import as_html
from integrations.publishers.interface import Post
from memory.messages import Reply

RESULT_CHARACTERS = 6000


class PluginAction(Action):
    in_recipes, slow = True, True
    destination: ClassVar[str]
    plugin: ClassVar[Plugin]
    endpoint: ClassVar[Endpoint]

    def run(self, desk: Desk, call: Call) -> Result:
        values = self.model_dump(by_alias=True)
        if self.endpoint.method != "GET":
            return self._propose(values, desk)
        result = json.dumps(self.plugin.api.call("GET", path_of(self.endpoint, values)), ensure_ascii=False)
        call.seen.private.append(result)
        return result[:RESULT_CHARACTERS] + (" (cut off)" if len(result) > RESULT_CHARACTERS else "")

    def _propose(self, values: dict[str, Any], desk: Desk) -> list[Reply]:
        """The owner is shown the exact request, and only that can then be sent."""
        piece = desk.memory.pieces.find(values["draft"]) if self.endpoint.from_the_draft else None
        if self.endpoint.from_the_draft and not (piece and piece.version):
            raise InputError(f"There is no draft #{values['draft']}.")
        if piece:
            if desk.memory.pieces.version(piece).problems:
                raise InputError(f"{piece.label} has open problems; settle them first.")
            article = desk.offers.article(piece)
            values |= {"title": article.title, "description": article.description, "slug": article.slug}
            values |= {"markdown": article.body, "html": as_html(article, str)}
        method, path = self.endpoint.method, path_of(self.endpoint, values)
        request = json.dumps(
            {"method": method, "path": path, "body": filled(self.endpoint.body, values)}, ensure_ascii=False, indent=1
        )
        release = desk.offers.make(piece, self.destination, Post(f"{method} {path}", request, uuid.uuid4().hex))
        return [ask_about(release, f"Send this to {self.plugin.api.name}?\n\n````json\n{request}\n````")]


def plugin_actions(plugins: Mapping[str, Plugin]) -> dict[type[Action], str]:
    """Each with what it lacks before it can run."""
    actions: dict[type[Action], str] = {}
    for destination, plugin in plugins.items():
        for name, endpoint in plugin.endpoints.items():
            # Under aliases, since a placeholder may well be called "name" or "json".
            placeholders = sorted(endpoint.placeholders - endpoint.from_the_draft)
            fields: dict[str, Any] = {f"given_{key}": (str, Field(alias=key)) for key in placeholders}
            if endpoint.from_the_draft:
                fields["given_draft"] = (int, Field(alias="draft"))
            action = create_model(name, __base__=PluginAction, __doc__=endpoint.description, **fields)
            action.name = action.tool = f"{plugin.api.name}_{name}"
            action.effect = Effect.LOOKS if endpoint.method == "GET" else Effect.PROPOSES
            action.destination, action.plugin, action.endpoint = destination, plugin, endpoint
            actions[action] = plugin.lacks
    return actions
