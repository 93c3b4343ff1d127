"""A draft's sections and paragraphs, by number."""

from collections.abc import Sequence

from crew.checking.sentences import sections, split_heading
from crew.editorial.tidying import without_empty_sections
from crew.text.language import plural
from integrations.errors import InputError
from memory.work import Feedback


def parts_of(body: str, unit: str) -> list[str]:
    """A draft without two sections is counted in paragraphs."""
    headed = [part for part in sections(body) if split_heading(part)[0]]
    parts = headed if len(headed) > 1 else sections(body)
    if unit == "paragraph" or len(parts) < 2:
        return [text for block in body.split("\n\n") if (text := split_heading(block.strip())[1])]
    return parts


def without_parts(body: str, drops: Sequence[Feedback]) -> str:
    """All are numbered as in `body`."""
    for part in [_part(body, drop) for drop in drops]:
        before, _, after = body.partition(part)
        body = before + after.lstrip("\n")
    if drops and not (body := without_empty_sections(body)):
        raise InputError("That would leave nothing of the draft; say “reject” to give it up.")
    return body


def _part(body: str, drop: Feedback) -> str:
    parts = parts_of(body, drop.kind)
    if not 1 <= abs(drop.number) <= len(parts):
        raise InputError(f"The draft has {plural(len(parts), drop.kind)}, so there is no {drop.kind} {drop.number}.")
    return parts[drop.number - 1 if drop.number > 0 else drop.number]
