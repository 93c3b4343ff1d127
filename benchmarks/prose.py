"""Homes of any size, made from the Python manual: prose that is at hand everywhere, and that nothing was tuned on."""

import math
import random
import re
from pathlib import Path
from pydoc_data.topics import topics

from benchmarks.instant import InstantModels
from memory.messages import Message
from tests.owner import Owner

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
SENTENCES = sorted(set(re.findall(r"(?<=\. )[A-Z][a-z ,-]{50,200}\.", " ".join(" ".join(topics.values()).split()))))
# What one year's use might leave.
NOTES, PIECES, MESSAGES = 150, 30, 500

_chance = random.Random(1)


def prose(words: int) -> str:
    """Sentences in a new order each time, five to a paragraph."""
    chosen = _chance.choices(SENTENCES, k=max(1, words // 18))
    return "\n\n".join(" ".join(chosen[start : start + 5]) for start in range(0, len(chosen), 5))


def lived_in_home(folder: Path, models: InstantModels, scale: int) -> Owner:
    owner = Owner(folder, models)
    owner.configure(embedding_model=EMBEDDING_MODEL, daily_budget=1000, piece_budget=10)
    for number in range(NOTES * scale):
        owner.write(f"notes/{number}.md", prose(300))
    for number in range(PIECES * scale):
        owner.say("/submit", attached=f"# Post {number}\n\n{prose(800)}")
        if number % 10:
            owner.say(f"approve {number + 1}")
    conversation = owner.app.memory.conversation
    with owner.app.memory.store.transaction():
        for number in range(MESSAGES * scale):
            conversation.accept(Message("terminal", prose(18), sent_at=1.7e9 + number * 3e7 / MESSAGES / scale))
        conversation.close_everything()
    owner.app.team.library.refresh(seconds=math.inf)
    return owner
