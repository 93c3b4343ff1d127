"""What costs nothing comes first: ruling stories out, and merging reports of the same one."""

import re
import zlib
from collections.abc import Sequence
from typing import Any

from crew.newsroom.beat import Beat
from crew.text.language import content_roots, detect_language, word_count
from integrations.models.embeddings import Embedder
from memory import Memory
from memory.stories import Story

FEWEST_WORDS = 12
# Cosines of headlines, by meaning and by words alone.
SAME_STORY = {True: 0.65, False: 0.62}
REMEMBERED_SECONDS = 45 * 86_400
BLOCK = 1000


def sift(memory: Memory, beat: Beat, embedder: Embedder | None, now: float) -> None:
    stories = memory.stories
    reasons = [(story, _reason_to_drop(story, beat, now)) for story in stories.in_state("found")]
    fresh = [story for story, reason in reasons if not reason]
    known = stories.in_state("candidate", "skipped", "kept", "pitched", expiring_after=now)
    known += stories.in_state("written", expiring_after=now - REMEMBERED_SECONDS)
    published = [memory.pieces[piece].title for piece in memory.releases.published()]
    titles = [*published, *(story.title for story in known + fresh)]
    firsts = same_stories(titles, embedder, len(titles) - len(fresh)) if fresh else []
    everyone: list[Story | None] = [*[None] * len(published), *known, *fresh]
    with memory.store.transaction():
        for story, reason in reasons:
            if reason:
                stories.mark(story, "filtered", reason=reason)
        for story, first in zip(fresh, (everyone[position] for position in firsts), strict=True):
            if first is story:
                stories.mark(story, "candidate")
            elif first is None or first.state == "written":
                stories.mark(story, "filtered", reason="already covered")
            else:
                stories.mark(story, "merged", same_as=first.id)


def same_stories(titles: Sequence[str], embedder: Embedder | None, settled: int = 0) -> list[int]:
    """For each title past the first `settled`, the position of its story's first report, which may be its own."""
    import numpy as np

    vectors = embedder.embed(titles) if embedder else _bags_of_words(titles)
    is_first, firsts = np.arange(len(titles)) < settled, []
    for start in range(settled, len(titles), BLOCK):
        for position, likeness in enumerate(vectors[start : start + BLOCK] @ vectors[: start + BLOCK].T, start):
            # Compared with first reports only, so that a chain of near neighbours does not become one story.
            likeness *= is_first[: len(likeness)]
            nearest = int(likeness.argmax())
            is_first[position] = likeness[nearest] < SAME_STORY[embedder is not None]
            firsts.append(position if is_first[position] else nearest)
    return firsts


def _bags_of_words(titles: Sequence[str]) -> Any:
    import numpy as np

    bags = np.zeros((len(titles), 1024), np.float32)
    for row, title in enumerate(titles):
        bags[row, [zlib.crc32(root.encode()) % 1024 for root in content_roots(title)]] = 1
    return bags / np.linalg.norm(bags, axis=1, keepdims=True).clip(min=1)


def _reason_to_drop(story: Story, beat: Beat, now: float) -> str:
    text = f"{story.title}. {story.summary}"
    if any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", f"{text} {story.url}", re.I) for word in beat.deny):
        return "on the deny list"
    if not story.title or word_count(text) < FEWEST_WORDS:
        return "too thin"
    if story.expires_at <= now:
        return "past its date"
    return "" if detect_language(text, beat.languages[0]) in beat.languages else "in another language"
