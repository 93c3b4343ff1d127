"""Claude, through the anthropic SDK."""

import json
from collections.abc import Sequence
from dataclasses import astuple
from functools import cache
from typing import Any, cast, get_args

import anthropic
import httpx2
from anthropic.lib.streaming import MessageStream
from anthropic.types import Message
from pydantic import BaseModel

from integrations.models import interface
from integrations.models.interface import Completion, Interrupted, ModelError, OnText, Request, Turn, Usage
from integrations.models.prices import list_price

CURRENT_MODELS = get_args(get_args(anthropic.types.Model)[0])
CACHED = {"cache_control": {"type": "ephemeral"}}
PASSING_ERRORS = ("overloaded_error", "api_error", "timeout_error")
MAX_PAUSES = 4
LONGEST_WAIT_SECONDS = 60
FAILURES = {
    "max_tokens": interface.CUT_OFF,
    "model_context_window_exceeded": interface.TOO_LONG,
    "refusal": interface.REFUSED,
    "schema_enforcement_failed": interface.OFF_SCHEMA,
    "pause_turn": "Claude kept pausing without finishing its answer; try again.",
}
# Anthropic's client has an HTTP library of its own, which also trusts the system's certificates.
_trusted = cache(httpx2.create_ssl_context)


class Claude:
    small = False
    context_tokens = 200_000
    thinking_tokens = 3000

    def __init__(self, name: str, api_key: str, base_url: str | None) -> None:
        self.name, self._takes_effort = name, True
        http = anthropic.DefaultHttpxClient(verify=_trusted(), event_hooks={"response": [_never_wait_long]})
        self._client = anthropic.Anthropic(api_key=api_key, base_url=base_url, http_client=http)

    def price(self, usage: Usage) -> float:
        """A model too new for the price table counts as the dearest current one, so that the caps still hold."""
        if (price := list_price(usage, self.name, provider_id="anthropic")) is not None:
            return price
        return max(list_price(usage, name, provider_id="anthropic") or 0 for name in CURRENT_MODELS)

    def complete(self, request: Request, on_text: OnText) -> Completion:
        messages = _messages(request.turns)
        blocks: list[dict[str, Any]] = []
        usages = []
        for _ in range(MAX_PAUSES):
            so_far = [{"role": "assistant", "content": blocks}] if blocks else []
            answer = self._stream(request, messages + so_far, on_text)
            blocks = blocks + [block.to_dict(exclude_none=True) for block in answer.content]
            usages.append(astuple(_usage(answer)))
            if answer.stop_reason != "pause_turn":
                break
        return Completion(
            text="".join(block["text"] for block in blocks if block["type"] == "text"),
            usage=Usage(*map(sum, zip(*usages, strict=True))),
            tool_calls=[_tool_call(block) for block in blocks if block["type"] == "tool_use"],
            native=blocks,
            failure=FAILURES.get(answer.stop_reason or "", ""),
        )

    def _stream(self, request: Request, messages: list[Any], on_text: OnText) -> Message:
        options = _options(request, with_effort=self._takes_effort)
        system = {"type": "text", "text": request.system} | (CACHED if request.recurs else {})
        try:
            with self._client.messages.stream(
                model=self.name,
                max_tokens=request.max_tokens + self.thinking_tokens,
                system=[cast(Any, system)],
                messages=messages,
                **options,
            ) as stream:
                return _read(stream, on_text)
        except (anthropic.APIConnectionError, httpx2.TransportError) as error:
            raise ModelError("Claude could not be reached; check the network and try again.") from error
        except anthropic.AuthenticationError as error:
            raise ModelError("Anthropic refused the key; correct ANTHROPIC_API_KEY in .env.") from error
        except anthropic.NotFoundError as error:
            raise ModelError(f"Anthropic has no model named {self.name}; correct the name.") from error
        except anthropic.APIStatusError as error:
            if error.status_code == 400 and "effort" in _reason(error) and "effort" in options.get("output_config", {}):
                # Older models, Haiku 4.5 among them, refuse it. A refused call costs nothing.
                self._takes_effort = False
                return self._stream(request, messages, on_text)
            if error.status_code == 200 and error.type in PASSING_ERRORS:
                raise Interrupted(f"Claude broke off its answer ({_reason(error)}); try again later.") from error
            fix = "check your account and its credit" if error.status_code in (400, 402, 403) else "try again later"
            raise ModelError(f"Anthropic refused the call ({_reason(error)}); {fix}.") from error


def _options(request: Request, *, with_effort: bool) -> dict[str, Any]:
    options: dict[str, Any] = {"tools": [_tool(tool["function"]) for tool in request.tools]} if request.tools else {}
    # Writing to the cache costs extra, and most turns end with their first call.
    if any(turn["role"] == "tool" for turn in request.turns):
        options |= CACHED
    output: dict[str, Any] = {"effort": request.effort} if with_effort else {}
    if request.schema:
        # Not output_format: that raises on a cut-off answer before its usage can be recorded.
        output["format"] = {"type": "json_schema", "schema": _schema(request.schema)}
    return options | ({"output_config": output} if output else {})


def _schema(answer: type[BaseModel]) -> dict[str, Any]:
    """Every property is required: Claude cannot go back for an optional one that it has passed."""
    schema = anthropic.transform_schema(answer)
    for part in (schema, *schema.get("$defs", {}).values()):
        if "properties" in part:
            part["required"] = list(part["properties"])
    return schema


def _read(stream: MessageStream[Any], on_text: OnText) -> Message:
    if "text/event-stream" not in stream.response.headers.get("content-type", ""):
        raise ModelError("Something other than Claude answered; check ANTHROPIC_BASE_URL, your proxy and the network.")
    answer = None
    try:
        for event in stream:
            if event.type == "text":
                on_text(event.text)
            elif event.type == "message_stop":
                answer = event.message
    except (anthropic.APIConnectionError, httpx2.TransportError) as error:
        raise Interrupted(interface.DROPPED) from error
    if answer is None:
        raise Interrupted(interface.DROPPED)
    return answer


def _never_wait_long(response: httpx2.Response) -> None:
    """The SDK sleeps for as long as Retry-After says, and the chat would be silent meanwhile."""
    wait = response.headers.get("retry-after", "")
    if wait.isdecimal() and int(wait) > LONGEST_WAIT_SECONDS:
        response.headers["x-should-retry"] = "false"


def _reason(error: anthropic.APIStatusError) -> str:
    match error.body:
        case {"error": {"message": str(message)}}:
            return message.rstrip(".")
    return f"status {error.status_code}"


def _usage(answer: Message) -> Usage:
    read = answer.usage.cache_read_input_tokens or 0
    written = answer.usage.cache_creation_input_tokens or 0
    return Usage(answer.usage.input_tokens + read + written, answer.usage.output_tokens, read, written)


def _tool(function: dict[str, Any]) -> dict[str, Any]:
    return {
        "name": function["name"],
        "description": function["description"],
        "input_schema": function["parameters"],
    }


def _tool_call(block: dict[str, Any]) -> dict[str, Any]:
    function = {"name": block["name"], "arguments": json.dumps(block["input"])}
    return {"id": block["id"], "type": "function", "function": function}


def _messages(turns: Sequence[Turn]) -> list[dict[str, Any]]:
    """Anthropic's form: roles alternate, and all the results of one answer's tool calls share a message."""
    messages: list[dict[str, Any]] = []
    for turn in turns:
        role = "assistant" if turn["role"] == "assistant" else "user"
        if turn["role"] == "tool":
            blocks = [{"type": "tool_result", "tool_use_id": turn["tool_call_id"], "content": turn["content"]}]
        else:
            blocks = turn.get("native") or [{"type": "text", "text": turn["content"]}]
        if turn.get("ends_the_stable_part"):
            blocks[-1] |= CACHED
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += blocks
        else:
            messages.append({"role": role, "content": list(blocks)})
    return messages
