"""Any server that speaks OpenAI's chat API: Ollama, vLLM, llama.cpp, or a hosted one."""

import uuid
from collections.abc import Iterable, Mapping
from typing import Any

import httpx
import openai
from openai.types.chat import ChatCompletionChunk

from integrations.models import interface
from integrations.models.interface import Completion, ModelError, OnText, Request, Usage
from integrations.models.prices import list_price

FAILURES = {"length": interface.CUT_OFF, "content_filter": interface.REFUSED, None: interface.CUT_OFF}
TURN_KEYS = ("role", "content", "tool_calls", "tool_call_id")


class OpenAICompatible:
    def __init__(
        self,
        name: str,
        url: str,
        api_key: str,
        *,
        small: bool,
        context_tokens: int,
        thinking_tokens: int = 0,
        extra: Mapping[str, Any] | None = None,
    ) -> None:
        self.name, self.small, self.context_tokens = name, small, context_tokens
        self._url, self._extra, self.thinking_tokens = url, extra, thinking_tokens
        # A proxy set for the internet must not see traffic to this machine.
        local = httpx.URL(url).host in ("127.0.0.1", "localhost", "::1")
        self._client = openai.OpenAI(
            base_url=url,
            api_key=api_key or "none",
            timeout=httpx.Timeout(900, connect=10),
            http_client=httpx.Client(trust_env=not local),
        )

    def price(self, usage: Usage) -> float:
        """Nothing, unless the address is a provider with list prices."""
        return list_price(usage, self.name, provider_api_url=self._url) or 0.0

    def complete(self, request: Request, on_text: OnText) -> Completion:
        turns: list[Any] = [{key: turn[key] for key in TURN_KEYS if key in turn} for turn in request.turns]
        options: dict[str, Any] = {"tools": request.tools} if request.tools else {}
        if request.schema:
            schema = {"name": request.schema.__name__, "schema": request.schema.model_json_schema()}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        try:
            with self._client.chat.completions.create(
                model=self.name,
                messages=[{"role": "system", "content": request.system}, *turns],
                max_tokens=request.max_tokens + self.thinking_tokens,
                stream=True,
                stream_options={"include_usage": True},
                extra_body=self._extra,
                **options,
            ) as chunks:
                return _gather(chunks, on_text)
        except (openai.APIConnectionError, httpx.TransportError) as error:
            raise ModelError(
                f"The model server at {self._url} does not answer; start it, or correct model_url."
            ) from error
        except openai.AuthenticationError as error:
            raise ModelError("The model server refused the key; correct MODEL_API_KEY in .env.") from error
        except openai.APIError as error:
            reason = error.body.get("message") if isinstance(error.body, dict) else error.message
            raise ModelError(f"The model server refused the call for {self.name}: {reason}") from error


def _gather(chunks: Iterable[ChatCompletionChunk], on_text: OnText) -> Completion:
    text, finish, usage = "", None, Usage()
    calls: dict[int, dict[str, Any]] = {}
    for chunk in chunks:
        if chunk.usage:
            details = chunk.usage.prompt_tokens_details
            cached = (details and details.cached_tokens) or 0
            usage = Usage(chunk.usage.prompt_tokens, chunk.usage.completion_tokens, cached)
        for choice in chunk.choices:
            finish = choice.finish_reason or finish
            text += choice.delta.content or ""
            on_text(choice.delta.content or "")
            for part in choice.delta.tool_calls or ():
                empty = {"name": "", "arguments": ""}
                new = {"id": part.id or uuid.uuid4().hex, "type": "function", "function": empty}
                function = calls.setdefault(part.index, new)["function"]
                if part.function:
                    function["name"] += part.function.name or ""
                    function["arguments"] += part.function.arguments or ""
    return Completion(text, usage, list(calls.values()), failure=FAILURES.get(finish, ""))
