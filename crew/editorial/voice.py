"""The owner's real posts, as examples for a writer and as the measure of what they would never say."""

from collections.abc import Sequence

from crew.checking.sentences import plain
from crew.editorial.writers.commission import Sample
from crew.research.own_sources import POSTS
from crew.research.posts import Posts
from crew.text.language import detect_language, quote_from, word_count
from memory import Memory
from memory.index import Entry

MOST_SAMPLES = 3
LOOKED_AT = 8
FEWEST_WORDS = 60
SAMPLE_CHARACTERS = 3500


def samples_for(
    topic: str, words: int, language: str, posts: Posts, memory: Memory, most: int = MOST_SAMPLES
) -> list[Sample]:
    """Of those nearest in subject and the latest, the nearest in length. One that a model wrote is no example."""
    latest = [entry for entry in posts.everything()[: 5 * LOOKED_AT] if _is_by_hand(entry, memory)]
    near = [entry for entry, _ in posts.about(topic, LOOKED_AT) if _is_by_hand(entry, memory)] if topic else []
    samples = [
        Sample(e.title, posts.library.text_of(e))
        for e in {e.full_place: e for e in (*near, *latest[:LOOKED_AT])}.values()
    ]
    samples = [
        s for s in samples if word_count(s.text) >= FEWEST_WORDS and detect_language(s.text, language) == language
    ]
    # The nearest in subject is always among them.
    rest = sorted(samples[1:], key=lambda sample: abs(word_count(sample.text) - words))
    return [Sample(sample.title, _opening_and_end(sample.text)) for sample in [*samples[:1], *rest][:most]]


def stock_phrases_in(body: str, phrases: Sequence[str], said: str, posts: Posts) -> list[str]:
    """Those that the owner has neither said nor ever published."""

    def is_theirs(phrase: str) -> bool:
        hits = posts.library.search(phrase, LOOKED_AT, sources=POSTS)
        return any(quote_from(text, phrase) for text in (said, *(hit.text for hit in hits)))

    text = plain(body).lower().replace("’", "'")
    return [phrase for phrase in phrases if phrase in text and not is_theirs(phrase)]


def _is_by_hand(entry: Entry, memory: Memory) -> bool:
    return (
        entry.source != "published" or memory.pieces.version(memory.pieces[int(entry.place)], 1).origin == "submitted"
    )


def _opening_and_end(text: str) -> str:
    if len(text) <= SAMPLE_CHARACTERS:
        return text
    opening, end = text[: SAMPLE_CHARACTERS * 3 // 4], text[-SAMPLE_CHARACTERS // 4 :]
    return f"{opening.rpartition(' ')[0]} […] {end.partition(' ')[2]}"
