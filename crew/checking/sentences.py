"""An article as sentences, each with the excerpts that its marks cite."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from integrations.markdown import blocks
from memory.records import MARK_CLOSES, MARK_OPENS

MARK = f" ?{MARK_OPENS}[^{MARK_OPENS}{MARK_CLOSES}]*{MARK_CLOSES}"
MARKS = re.compile(f"(?:{MARK})+")
LINE_PREFIX = re.compile(r"\s*(?:(?:[-*+]|\d+[.)])\s+|>\s*)*(#{1,6}\s+)?")
# A paragraph may be wrapped over several lines. One that is quoted is taken a line at a time, without its marks.
RUN_OF_LINES = re.compile(r".+(?:\n(?!\s*>).+)*")
END = re.compile(rf"(?:(?<![.!?…])[.!?…]++[\"”“’'»«)*_]*(?:{MARK})*+(?=\s+[^\sa-z])|[。！？](?:{MARK})*)")
ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Fr|Jr|Sr|vs|Fig|Inc|approx|ca|bzw|e\.g|i\.e|z)|(?<![\w'’°-])[A-HJ-Z])$"
)
# As German and its neighbours write a date: "14. Oktober", or "14. 10.".
DAY_OF_A_MONTH = re.compile(
    r"(?<=\d)\. (?:Januar|Jänner|Februar|März|April \d|Mai|Ju[nl]i|August \d|(?:Sept|Nov)ember \d|Okt|Dez)"
    r"|(?<=\d)\. \d\d?\.(?!\d)"
)


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    text: str  # without its marks
    cites: tuple[int, ...] = ()
    is_heading: bool = False

    @property
    def may_be_in_title_case(self) -> bool:
        return self.is_heading and not self.text.endswith(".")


def sentences(markdown: str) -> list[Sentence]:
    return list(_sentences(markdown))


# One revision asks for those of the same few texts some thirty times.
@lru_cache(maxsize=32)
def _sentences(markdown: str) -> tuple[Sentence, ...]:
    found = []
    for block in (block for block in blocks(markdown) if block.kind != "code"):
        is_heading = block.kind == "heading"
        for run in RUN_OF_LINES.finditer(markdown, block.start, block.end):
            text = run[0].partition("\n")[0] if is_heading else run[0]
            first = prefix.end() if (prefix := LINE_PREFIX.match(text)) else 0
            for start, end in [(first, len(text))] if is_heading or block.kind == "row" else _spans(text, first):
                raw = text[start:end].rstrip()
                if re.search(r"\w", plain(raw)):
                    where = run.start() + start, run.start() + start + len(raw)
                    found.append(Sentence(*where, plain(raw), tuple(cited(raw)), is_heading))
    return tuple(found)


def sentences_by_line(text: str) -> list[str]:
    """For text that is not Markdown: a line's end is a sentence's end, and indentation means nothing."""
    return [sentence.text for sentence in sentences("\n\n".join(line.strip() for line in text.splitlines()))]


def _spans(line: str, start: int) -> Iterator[tuple[int, int]]:
    for end in END.finditer(line, start):
        so_far = line[start : end.end()]
        in_quotation = so_far.count('"') % 2 or _has_an_open_quotation(so_far)
        abbreviated = line[end.start()] == "." and ABBREVIATION.search(line, max(0, end.start() - 8), end.start())
        abbreviated = abbreviated or DAY_OF_A_MONTH.match(line, end.start())
        # A quotation mark that never closes, such as an inch sign, must not swallow the paragraph.
        if not abbreviated and not (in_quotation and re.search('["”]', line[end.end() : end.end() + 400])):
            yield start, end.end()
            start = len(line) - len(line[end.end() :].lstrip())
    yield start, len(line)


def _has_an_open_quotation(text: str) -> bool:
    """The mark that opens an English quotation closes a German one."""
    return text.count("“") > text.count("”") + text.count("„")


def is_prose(block: str) -> bool:
    """Not a list, a table, a quotation, an image or code."""
    return not re.search(r"(?m)^\s*(?:(?:[-*+]|\d+[.)])\s|>|!\[|```|~~~)|\|", block)


def prose_sentences(markdown: str) -> list[Sentence]:
    """Those that can be taken out without leaving a hole in a list or a table."""
    return [s for s in sentences(markdown) if is_prose(markdown[markdown.rfind("\n", 0, s.start) + 1 : s.end])]


def cited(markdown: str) -> list[int]:
    marks = "".join(MARKS.findall(markdown))
    return list(dict.fromkeys(map(int, re.findall(r"\d+", marks))))


def relabel(markdown: str, labels: Mapping[int, str]) -> str:
    """Each run of marks becomes its excerpts' labels. Marks without a label vanish."""

    def label(match: re.Match[str]) -> str:
        shown = "".join(dict.fromkeys(labels.get(number, "") for number in cited(match[0])))
        return shown and f" {shown}"

    return MARKS.sub(label, markdown)


def plain(markdown: str) -> str:
    return relabel(markdown, {})


def with_marks(text: str, cites: Iterable[int]) -> str:
    marks = "".join(f"{MARK_OPENS}e{number}{MARK_CLOSES}" for number in dict.fromkeys(cites))
    # After a row's last bar they would be one more cell.
    end = len(text[:-1].rstrip()) if text.endswith("|") else len(text)
    return f"{text[:end]} {marks}{text[end:]}" if marks else text


def rewrite(markdown: str, changes: Mapping[Sentence, str]) -> str:
    """Replaces sentences. An empty replacement removes one, and its line if nothing else is on it."""
    for sentence in sorted(changes, key=lambda sentence: -sentence.start):
        before, after = markdown[: sentence.start], markdown[sentence.end :]
        if not changes[sentence]:
            after = after.lstrip(" ")
            head, newline, line = before.rpartition("\n")
            if after[:1] in ("", "\n"):
                before, after = (
                    (head + newline, after[1:]) if LINE_PREFIX.fullmatch(line) else (before.rstrip(" "), after)
                )
            if before.endswith("\n\n") or not before:
                after = after.lstrip("\n")
        markdown = before + changes[sentence] + after
    return markdown.rstrip()


def sections(markdown: str) -> list[str]:
    """Cut before each heading. Text ahead of the first heading is a section without one."""
    starts = [markdown.rfind("\n", 0, s.start) + 1 for s in sentences(markdown) if s.is_heading]
    parts = (markdown[start:end].strip() for start, end in zip([0, *starts], [*starts, None], strict=True))
    return [part for part in parts if part]


def split_heading(section: str) -> tuple[str, str]:
    """A section's heading line, which may be empty, and the rest."""
    heading = re.match(r"#{1,6} .*", section)
    return (heading[0], section[heading.end() :].strip()) if heading else ("", section)
