"""Any server that speaks OpenAI's chat API: Ollama, vLLM, llama.cpp, or a hosted one."""

from collections.abc import Iterator, Mapping
from typing import Any

import httpx
import openai

from integrations.models import interface
from integrations.models.chat_answer import ChatAnswer
from integrations.models.interface import Completion, Interrupted, ModelError, OnText, Request, Usage
from integrations.models.ollama import Ollama
from integrations.models.prices import list_price
from integrations.tls import trusted

# Many served models think before they answer.
THINKING_TOKENS = 2000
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
        thinking_tokens: int = THINKING_TOKENS,
        extra: Mapping[str, Any] | None = None,
    ) -> None:
        self.name, self.small, self.context_tokens = name, small, context_tokens
        self._url, self._extra, self.thinking_tokens = url, extra, thinking_tokens
        # A proxy set for the internet must not see traffic to this machine.
        local = httpx.URL(url).host in ("127.0.0.1", "localhost", "::1")
        http, timeout = httpx.Client(trust_env=not local, verify=trusted()), httpx.Timeout(900, connect=10)
        self._client = openai.OpenAI(base_url=url, api_key=api_key or "none", timeout=timeout, http_client=http)
        self._ollama = Ollama(http, url, api_key, name)
        # OpenAI refuses this name, and says so. Ollama ignores the newer one, and says nothing.
        self._limit_name = "max_tokens"
        self._starts_in_thought = False

    def price(self, usage: Usage) -> float:
        """Nothing, unless the address is a provider with list prices."""
        return list_price(usage, self.name, provider_api_url=self._url) or 0.0

    def complete(self, request: Request, on_text: OnText) -> Completion:
        answer = ChatAnswer(starts_in_thought=self._starts_in_thought)
        try:
            with self._open(request, self._room_for(request)) as stream:
                for chunk in self._chunks(stream):
                    on_text(answer.add(chunk))
        except openai.APIConnectionError as error:
            raise ModelError(
                f"The model server at {self._url} does not answer; start it, or correct model_url."
            ) from error
        except openai.AuthenticationError as error:
            raise ModelError("The model server refused the key; correct MODEL_API_KEY in .env.") from error
        except openai.APIError as error:
            reason = error.body.get("message") if isinstance(error.body, dict) else error.message
            raise ModelError(f"The model server refused the call for {self.name}: {reason}") from error
        if not answer.finish:
            raise Interrupted(interface.DROPPED)
        self._starts_in_thought |= answer.lacks_opening_tag
        if answer.has_thought:
            self.thinking_tokens = max(self.thinking_tokens, THINKING_TOKENS)
        return answer.completion()

    def _room_for(self, request: Request) -> int:
        room, size = request.max_tokens + self.thinking_tokens, request.estimated_tokens()
        context = self._ollama.context_tokens()
        if context and size + request.max_tokens > context:
            raise ModelError(
                f"Ollama gives {self.name} a context of {context:,} tokens and would drop part of this request; "
                f"restart it with OLLAMA_CONTEXT_LENGTH={max(self.context_tokens, 2 * context)}, or send less."
            )
        return min(room, context - size) if context else room

    def _open(self, request: Request, room: int) -> openai.Stream[Any]:
        turns: list[Any] = [{key: turn[key] for key in TURN_KEYS if key in turn} for turn in request.turns]
        options: dict[str, Any] = {self._limit_name: room} | ({"tools": request.tools} if request.tools else {})
        if request.schema:
            schema = {"name": request.schema.__name__, "schema": request.schema.model_json_schema()}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        try:
            stream: openai.Stream[Any] = self._client.chat.completions.create(
                model=self.name,
                messages=[{"role": "system", "content": request.system}, *turns],
                stream=True,
                stream_options={"include_usage": True},
                extra_body=self._extra,
                **options,
            )
        except openai.BadRequestError as error:
            if "max_tokens" not in options or "max_completion_tokens" not in error.message:
                raise
            self._limit_name = "max_completion_tokens"
            return self._open(request, room)
        return stream

    def _chunks(self, stream: openai.Stream[Any]) -> Iterator[dict[str, Any]]:
        """As plain data, since servers leave out what the SDK's types promise."""
        try:
            if stream.response.headers.get("content-type", "").startswith(("application/json", "text/html")):
                yield self._as_one_chunk(stream.response)
            else:
                yield from (chunk.to_dict(warnings=False) for chunk in stream)
        except (openai.APIConnectionError, httpx.TransportError) as error:
            raise Interrupted(interface.DROPPED) from error

    def _as_one_chunk(self, response: httpx.Response) -> dict[str, Any]:
        """Some gateways answer in one piece, whatever was asked."""
        response.read()
        try:
            whole = response.json()
            choice = whole["choices"][0]
            only = {"delta": choice["message"], "finish_reason": choice.get("finish_reason") or "stop"}
        except (ValueError, LookupError, TypeError) as error:
            raise ModelError(
                f"What {self._url} sent is not a model's answer; correct model_url, which usually ends in /v1."
            ) from error
        return {"choices": [only], "usage": whole.get("usage")}
