"""What a clean 1,000-word piece costs on Claude.

With ANTHROPIC_API_KEY set, it is measured. Without, it is estimated from the real requests to a fake server.
"""

import os
import tempfile
from pathlib import Path

from benchmarks import OWN_DATA
from integrations.models.interface import Usage
from integrations.models.prices import list_price
from tests.fakes.models import FakeModels, reading
from tests.owner import Owner

# Tokens for each answer, and for the thinking before it.
ALLOWANCES = {"brief": (150, 0), "article": (1700, 2000), "second_opinion": (100, 0), "editor": (250, 1500)}
BYTES_A_TOKEN = 3.5


def main() -> None:
    spoken = (OWN_DATA / "spoken-notes.txt").read_text(encoding="utf-8").split("\n\n")
    note = f"{' '.join(spoken[:3] + spoken[5:6])} Make it about 1000 words."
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
            return
        models.will(
            reading("Habits", ["habits"]) | {"asides": []}, "# Habits\n\n" + "It is worth a try, in the end. " * 125
        )
        owner.say(note.replace("about 300 words", "").replace("Make it short.", ""))
        brief, article = models.received
        # A second opinion is not always needed. It is counted as if it were, at the size of the brief.
        requests = zip(ALLOWANCES.items(), (brief, article, brief, *models.routine), strict=True)
        total = 0.0
        for (name, allowance), request in requests:
            tokens = int(len(request.body) / BYTES_A_TOKEN)
            usage = Usage(tokens, sum(allowance), cache_write_tokens=tokens)
            total += list_price(usage, request.json["model"], provider_id="anthropic") or 0
            print(f"{name}: {tokens} tokens in, {sum(allowance)} allowed out")
        print(f"Estimated: {len(ALLOWANCES)} calls, ${total:.3f}")


if __name__ == "__main__":
    main()
