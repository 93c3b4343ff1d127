"""Turns what a model wrote into a clean draft."""

import difflib
import re
from collections.abc import Set

from crew.checking.sentences import Sentence, plain, prose_sentences, rewrite, sections, sentences, split_heading
from crew.editorial.shortening import cut_to
from crew.text.language import content_roots, coverage, word_count, words
from integrations.comments import without_comments
from integrations.models.interface import ModelError

CHATTER = re.compile(
    r"^\W*(?:(?:Sure|Certainly|Here(?:['’]s| is))\b.*:\s*$|Word count\b.*|\d+ words\W*$|-{3,}$)", re.M | re.I
)
# A small model's remarks on its own task.
META = re.compile(
    r"(?i)^\W*note:|\bcopy-edit\w*|\(Fault|\bdictation\b|\bthis (?:article|post|text) is (?:intended|meant|written)\b"
    r"|\bthe (?:references?|sources?|points|excerpts?|passage|author|speaker|(?:edited|original) text)\b"
)
REPEAT = 0.7
PARAGRAPH_WORDS = 90


def parse_article(answer: str, title: str) -> tuple[str, str]:
    """The title (the given one, unless the answer opens with its own) and the body."""
    answer = re.sub(r"(?s)\A```(?:markdown|md)?\n(.*)\n```\Z", r"\1", answer.strip())
    if heading := re.match(r"(?:[^\n#]*:\s*\n+)?# +(.+)\n*", answer):
        title, answer = plain(heading[1]).strip(' *"'), answer[heading.end() :]
    title, body = without_comments(title), without_comments(answer).strip()
    if not any(not sentence.is_heading for sentence in sentences(body)):
        raise ModelError("The writer returned no text; try again, or use a larger model.")
    return title, body


def without_reference_list(body: str) -> str:
    """References are rendered from the stored sources, never by the writer."""
    return re.sub(r"(?i)\n(?:#+ |\*\*)(?:Sources|References)[*:]*(?:\n+(?:[-*]|\d+\.|\[)[^\n]*)+\Z", "", body).strip()


def tidy_section(answer: str, material: str, length: int) -> str:
    """Paragraphs of about the asked length, with no heading and no remark on the task."""
    lines = [line.strip() for line in CHATTER.sub("", answer).splitlines() if line.strip()]
    is_headed = lines[1:] and word_count(lines[0]) < 12 and re.search(r"[\w*]$", lines[0])
    prose = [re.sub(r'^"([^"]*)"$', r"\1", line) for line in lines[bool(is_headed) :] if not line.startswith("#")]
    _, body = parse_article("\n\n".join(prose), "")
    body = rewrite(body, {sentence: "" for sentence in sentences(body) if is_meta(sentence.text, material)}) or body
    # Small models overrun. What owes least to the material goes first.
    worth = dict.fromkeys(content_roots(material), 1)
    return _in_paragraphs(cut_to(without_repeats(body, material), length * 1.2, worth))


def is_meta(text: str, material: str) -> bool:
    return any(remark.lower() not in material.lower() for remark in META.findall(text))


def without_repeats(body: str, material: str, settled: str = "") -> str:
    """A sentence of `settled`, which the owner has seen and let stand, is never the one to go."""
    seen, told = {sentence.text for sentence in sentences(settled)}, content_roots(material)
    doubtful = [sentence for sentence in prose_sentences(body) if sentence.text not in seen]
    kept = [sentence for sentence in sentences(body) if sentence.text in seen]
    repeats = {}
    for sentence in doubtful:
        if any(earlier.is_heading == sentence.is_heading and _repeats(sentence, earlier, told) for earlier in kept):
            repeats[sentence] = ""
        else:
            kept.append(sentence)
    return without_empty_sections(rewrite(body, repeats))


def _repeats(sentence: Sentence, earlier: Sentence, told: Set[str]) -> bool:
    # Summer against winter, or rye against wheat: each has words of the material that the other lacks.
    roots, before = content_roots(sentence.text), content_roots(earlier.text)
    if roots - before and before - roots and roots ^ before <= told:
        return False
    shared = coverage(sentence.text, earlier.text)
    if sentence.text == earlier.text or (shared >= REPEAT and (len(roots) > 4 or sentence.is_heading)):
        return True
    # The same again with a few synonyms. Neighbours and short sentences echo each other on purpose.
    if shared < 0.5 or word_count(sentence.text) < 7 or sentence.start - earlier.end < 15:
        return False
    same_figures = re.findall(r"\d+", sentence.text) == re.findall(r"\d+", earlier.text)
    return same_figures and difflib.SequenceMatcher(None, words(sentence.text), words(earlier.text)).ratio() >= REPEAT


def without_empty_sections(body: str) -> str:
    parts = sections(body)
    # A heading with only subheadings under it is not empty.
    kept = (
        p for p, after in zip(parts, [*parts[1:], ""], strict=False) if split_heading(p)[1] or after.startswith("###")
    )
    return "\n\n".join(kept)


def _in_paragraphs(body: str) -> str:
    paragraphs = []
    for paragraph in body.split("\n\n"):
        found = sentences(paragraph)
        middle = found[len(found) // 2].start if len(found) > 3 and word_count(paragraph) > PARAGRAPH_WORDS else 0
        paragraphs += [part.strip() for part in (paragraph[:middle], paragraph[middle:]) if part]
    return "\n\n".join(paragraphs)
