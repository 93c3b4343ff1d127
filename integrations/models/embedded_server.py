"""The child process that serves the embedded model. All Masthead processes of a user share it.

Run as: python -m integrations.models.embedded_server MODEL.gguf ADDRESS_FILE CONTEXT_TOKENS
"""

import json
import os
import secrets
import socket
import sys
import time
from pathlib import Path

import httpx
import xllamacpp

from integrations.files import write_atomically

IDLE_SECONDS = 300


def serve(weights: str, address_file: Path, context_tokens: int) -> None:
    key = secrets.token_urlsafe(32)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    params = xllamacpp.CommonParams()
    params.model.path = weights
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], port, [key]
    params.ui, params.use_jinja, params.endpoint_slots = False, True, True
    # Two slots, so that a question is answered while a draft is being written.
    params.n_ctx, params.n_parallel, params.kv_unified = context_tokens, 2, True
    # By default old prompts are kept in up to 8 GB of memory.
    params.cache_ram_mib = 768
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
    server = xllamacpp.Server(params)
    url = server.listening_address
    write_atomically(address_file, json.dumps({"url": url, "key": key}), mode=0o600)
    with httpx.Client(headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=None) as client:
        # Clients touch the address file before each call. Its time may come from another machine's clock.
        touched, used = 0.0, time.monotonic()
        while time.monotonic() - used < IDLE_SECONDS:
            time.sleep(10)
            before, touched = touched, address_file.stat().st_mtime
            if touched != before or any(slot["is_processing"] for slot in client.get(f"{url}/slots").json()):
                used = time.monotonic()
    address_file.unlink()
    # llama.cpp can hang while it cleans up, and whoever started it would wait for ever.
    os._exit(0)


def _threads() -> int:
    """One a physical core, roughly: more threads than that slow llama.cpp down."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 2
    return cores if cores <= 4 else max(4, cores // 2)


if __name__ == "__main__":
    serve(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
