"""Rules and facts as lines of a Markdown list."""

from crew.text.language import content_roots
from integrations.comments import without_comments

LIST_MARKS = ("- ", "* ", "+ ")


def read_lines(text: str) -> list[str]:
    """Whatever the owner typed counts, list marks or not. Headings and comments do not."""
    lines = (line.strip() for line in without_comments(text).splitlines())
    lines = (line[2:].strip() if line.startswith(LIST_MARKS) else line for line in lines)
    return [line for line in lines if line and not line.startswith("#")]


def with_line(text: str, line: str) -> str:
    return f"{text.rstrip()}\n- {line}\n".lstrip("\n")


def without_lines(text: str, unwanted: list[str]) -> str:
    return "".join(line for line in text.splitlines(keepends=True) if not set(read_lines(line)) & set(unwanted))


def as_line(words: str) -> str:
    line = " ".join(words.replace("<!--", "").split()).lstrip("#-* ").rstrip(" ,;")
    return line[:1].upper() + line[1:] + ("." if line[-1:] not in '.!?"”' else "")


def mostly_repeats(new: str, old: str) -> bool:
    """Most of the old line's words are in the new one, or all of the new one's in the old."""
    ours, theirs = content_roots(new), content_roots(old)
    return bool(ours and theirs) and (len(ours & theirs) > 0.6 * len(theirs) or ours <= theirs)
