"""What a clean 1,000-word piece and a chat turn cost on Claude.

With ANTHROPIC_API_KEY set, the piece is measured. Otherwise both are estimated from the real requests to a fake server.
"""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from benchmarks import OWN_DATA
from integrations.models.interface import Usage
from integrations.models.prices import list_price
from tests.fakes.models import FakeModels, reading, wishes
from tests.owner import Owner

# Tokens for an answer, with the thinking before it. A call is known by a key of its schema.
ALLOWANCES = {"tools": 150, "kinds": 300, "just_write": 60, "grade": 1750, "titles": 150}
ARTICLE_TOKENS = 3700
SECOND_OPINION = Usage(1500, 100)
BYTES_A_TOKEN = 3.5
TURNS_BEFORE = 20


def tokens_of(value: Any) -> int:
    return int(len(json.dumps(value, ensure_ascii=False)) / BYTES_A_TOKEN)


def price(usage: Usage, request: dict[str, Any]) -> float:
    return list_price(usage, request["model"], provider_id="anthropic") or 0


def estimate_a_piece(owner: Owner, note: str) -> None:
    models = owner.models
    models.will(
        reading("Habits", ["habits"], instructions=["1000 words"]),
        wishes(length="about so many words", words=1000),
        "# Habits\n\n" + "It is worth a try, in the end. " * 125,
    )
    owner.say(note)
    requests = [request.json for request in (*models.routine, *models.received)]
    # A second opinion is not always needed. It is counted as if it were.
    total = price(SECOND_OPINION, requests[0])
    for request in requests:
        key = next((key for key in ALLOWANCES if f'"{key}":' in json.dumps(request)), "article")
        tokens, allowed = tokens_of(request), ALLOWANCES.get(key, ARTICLE_TOKENS)
        total += price(Usage(tokens, allowed, cache_write_tokens=tokens), request)
        print(f"{key}: {tokens} tokens in, {allowed} allowed out")
    print(f"A piece, estimated: {len(requests) + 1} calls, ${total:.3f}")


def estimate_a_turn(owner: Owner) -> None:
    """With that piece in focus and a long conversation behind it."""
    owner.models.otherwise = "The opening is the weakest part, since it takes a while to get going. " * 4
    for number in range(TURNS_BEFORE + 1):
        owner.say(f"@coordinator and what do you make of paragraph {number}, would you keep it as it is?")
    request = owner.models.requests[-1]
    tokens, new, allowed = tokens_of(request), tokens_of(request["messages"][-3:]), ALLOWANCES["tools"]
    warm = price(Usage(tokens, allowed, cache_write_tokens=new, cache_read_tokens=tokens - new), request)
    cold = price(Usage(tokens, allowed, cache_write_tokens=tokens), request)
    print(f"A chat turn, estimated: {tokens} tokens in; ${warm:.4f}, or ${cold:.4f} with nothing in the cache")


def main() -> None:
    spoken = (OWN_DATA / "spoken-notes.txt").read_text(encoding="utf-8").split("\n\n")
    story = " ".join(spoken[:3] + spoken[5:6]).replace("about 300 words", "").replace("Make it short.", "")
    note = f"{story} Make it about 1000 words."
    with tempfile.TemporaryDirectory() as folder, FakeModels() as models:
        owner = Owner(Path(folder), models)
        owner.write(
            "notes/Habits.md", "\n\n".join(f"Habits {n}: {' '.join(spoken)[n * 60 :][:500]}" for n in range(20))
        )
        if "ANTHROPIC_API_KEY" in os.environ:
            owner.write(".env", "")
            owner.say(note)
            calls = [entry for entry in owner.app.memory.trace.of_piece(1) if entry.model]
            print(f"Measured: {len(calls)} calls, ${sum(entry.cost for entry in calls):.3f}")
        else:
            estimate_a_piece(owner, note)
            estimate_a_turn(owner)


if __name__ == "__main__":
    main()
