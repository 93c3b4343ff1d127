"""The model that needs no key and no server: llama.cpp in a child process."""

import hashlib
import json
import subprocess
import sys
import time
from pathlib import Path

import httpx
from filelock import FileLock

from integrations.errors import MastheadError
from integrations.models import hub
from integrations.models.interface import Completion, Model, ModelError, OnText, Request, Usage

OTHER_WAYS = "Or set ANTHROPIC_API_KEY in .env, or model_url in masthead.yaml for Ollama, vLLM or llama.cpp."
STOPPED = "The embedded model stopped while it was working, as it does if memory runs out. It starts again by itself."
# A GGUF that can do without thinking is told to: on a processor it takes minutes.
SAMPLING = {"temperature": 0.2, "reasoning_format": "none", "chat_template_kwargs": {"enable_thinking": False}}


def is_downloaded(name: str) -> bool:
    return Path(name).is_file() or hub.model_folder(name).exists()


class Embedded:
    """`name` is a GGUF file, owner/repository/file.gguf on the hub, or a hub repository of weights to convert."""

    thinking_tokens = 0

    def __init__(self, name: str, notify: hub.Notify, *, small: bool, context_tokens: int) -> None:
        self.name, self.small, self.context_tokens = name, small, context_tokens
        self._notify = notify
        identity = hashlib.sha256(f"{name} {context_tokens}".encode()).hexdigest()[:12]
        self._address_file = hub.cache_folder() / f"server-{identity}.json"
        self._client: Model | None = None
        self._address: dict[str, str] = {}

    def price(self, usage: Usage) -> float:
        return 0.0

    def complete(self, request: Request, on_text: OnText) -> Completion:
        from integrations.models.openai_compatible import OpenAICompatible

        self._address_file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self._address_file}.lock"):
            address = self._running() or self._start()
        if self._client is None or address != self._address:
            self._address = address
            self._client = OpenAICompatible(
                self.name,
                f"{address['url']}/v1",
                address["key"],
                small=self.small,
                context_tokens=self.context_tokens,
                thinking_tokens=self.thinking_tokens,
                extra=SAMPLING,
            )
        try:
            completion = self._client.complete(request, on_text)
        except ModelError as error:
            if self._running():
                raise
            raise ModelError(STOPPED) from error
        # One that turns out to think all the same is given room for it.
        self.thinking_tokens = self._client.thinking_tokens
        return completion

    def _running(self) -> dict[str, str] | None:
        try:
            address: dict[str, str] = json.loads(self._address_file.read_text())
            self._address_file.touch()
            headers = {"Authorization": f"Bearer {address['key']}"}
            httpx.get(f"{address['url']}/props", headers=headers, trust_env=False, verify=False).raise_for_status()
        except (OSError, ValueError, httpx.HTTPError):
            return None
        return address

    def _start(self) -> dict[str, str]:
        arguments = [str(self._weights()), str(self._address_file), str(self.context_tokens)]
        self._notify("Loading the embedded model")
        log = self._address_file.with_suffix(".log")
        with log.open("wb") as output:
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", "integrations.models.embedded_server", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        while child.poll() is None:
            if address := self._running():
                return address
            time.sleep(0.1)
        raise ModelError(f"The embedded model {self.name} did not start; {log} says why. {OTHER_WAYS}")

    def _weights(self) -> Path:
        if Path(self.name).is_file():
            return Path(self.name)
        file = self.name.split("/", 2)[-1]
        try:
            if not self.name.endswith(".gguf"):
                return hub.prepared(self.name, ["*.json", "*.safetensors"], self._notify, _convert) / "model.gguf"
            if self.name.count("/") < 2 or Path(self.name).is_absolute():
                raise ModelError(f"There is no file {self.name}; correct embedded_model in masthead.yaml.")
            return hub.prepared(self.name, [file], self._notify) / file
        except MastheadError as error:
            raise ModelError(f"{error} {OTHER_WAYS}") from error


def _convert(source: Path, target: Path) -> None:
    from integrations.models import gguf_conversion

    gguf_conversion.convert(source, target)
