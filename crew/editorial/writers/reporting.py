"""What a small model makes of other people's words: a short, plain report that says whose they are."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from urllib.parse import urlsplit

from crew.checking.citing import cite
from crew.checking.sentences import rewrite, sentences, with_marks
from crew.editorial.tidying import tidy_section
from crew.editorial.writers.commission import language_of
from crew.team.staff import Job, Staff, tokens_for
from crew.text.language import shorten, word_count, words
from memory.records import Excerpt

MOST_SOURCES = 4
MOST_WORDS = 80
# So many words in a row from a source are a quotation.
LIFTED = 9


def report_on(excerpts: Sequence[Excerpt], staff: Staff, job: Job) -> list[str]:
    """A paragraph for each source."""
    places = list(dict.fromkeys(excerpt.place for excerpt in excerpts))[:MOST_SOURCES]
    return [_report([excerpt for excerpt in excerpts if excerpt.place == place], staff, job) for place in places]


def _report(source: list[Excerpt], staff: Staff, job: Job) -> str:
    first, text = source[0], " ".join(excerpt.text for excerpt in source)
    if first.kind == "post":
        opening = next((sentence.text for sentence in sentences(text) if not sentence.is_heading), "")
        return with_marks(f"{first.title}: “{opening}”", [first.number])
    name = (urlsplit(first.place).hostname or "").removeprefix("www.") or "a message that I was sent"
    length = min(MOST_WORDS, word_count(text))
    task = staff.prompts("report", source=name, text=shorten(text, 1500), language=language_of(job))
    answer = staff.ask(job, task, tokens_for(length), history=staff.prompts.examples("report"))
    report = tidy_section(answer, text, length)
    report = rewrite(report, {found: _unlifted(found.text, text) for found in sentences(report)})
    is_attributed = name in report or job.language != "en"
    return cite(report if is_attributed else f"{with_marks(f'This is from {name}.', [first.number])} {report}", source)


def _unlifted(sentence: str, source: str) -> str:
    """A sentence that has the source's own words becomes a quotation of them."""
    own = words(sentence.lower())

    def shared(other: str) -> int:
        return SequenceMatcher(None, own, words(other.lower()), False).find_longest_match().size

    closest = max((found.text for found in sentences(source)), key=shared, default="")
    is_lifted = shared(closest) >= min(LIFTED, max(5, len(own))) and '"' not in sentence and "“" not in sentence
    return f"In its words: “{closest}”" if is_lifted else sentence
