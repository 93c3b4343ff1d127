"""Labels with which people set a part of a note aside, such as "CONFIDENTIAL:" or a heading "Not for publication".

The words count only where they stand apart as a label, and not within a sentence.
"""

import re
from collections.abc import Iterator

FENCED = re.compile(r"(?ms)^ {0,3}(```|~~~).*?^ {0,3}\1|`[^`\n]+`")
NEVER_A_TOPIC = (
    r"(?:(?:strictly|highly|client|private (?:and|&)) )?confiden[tcz]i[ae]l+e?|vertraulich|vertrouwelijk"
    r"|off[- ]the[- ]record|under nda|internal (?:use )?only|(?:do not|don['’]t|never) (?:publish|share|quote)"
    r"|(?:no|não) publicar|nicht veröffentlichen|ne pas publier|non pubblicare|niet publiceren"
    r"|(?:not|never) for (?:publication|publishing|sharing|(?:the |my |any )?(?:blog|public|posts?))"
)
WORDS = rf"(?:{NEVER_A_TOPIC}|nda|(?:privat[eo]?|privé|privado|riservato|internal)(?!,))(?: notes?| stuff| info)?"
ENDS = r"[*_ \r]*(?:[:,.!|)\]–—]|- |$)"
# After any marks of a list, a quotation or a callout.
OPENS_A_LINE = rf"^(?:[^\w\n]|[\d_]|\[![\w-]+\]|\[x\]){{0,40}}{WORDS}{ENDS}"
OPENING_LABEL = re.compile(rf"(?im){OPENS_A_LINE}")
LABEL = re.compile(
    rf"(?im){OPENS_A_LINE}|(?:[(\[–—]| -|[.!:,] )[*_ ]*{WORDS}[*_.! \r]*(?:[:)\]]|$)"
    rf"|(?:^#+ \W*|[(\[])(?:{NEVER_A_TOPIC})|[🔒🔐🤫]"
)
ALONE = re.compile(rf"(?im)^(?![-*+] )[^\w\n#>]{{0,10}}(?:{NEVER_A_TOPIC})(?:[^\w\n:]+(?:{NEVER_A_TOPIC}))?[^\w\n:]*$")
# Such as "Confidential - client file": a few more words, and no sentence.
INTRODUCES = re.compile(rf"(?i)(?![-*+] |>)\W*{WORDS}(?:[*_ ]*[-–—|,(](?: ?\b[^\W\d]+\b,?){{1,5}}\)?)?[*_:\s]*")
OF_ITSELF = re.compile(rf"(?i)\bthis (?:whole )?(?:note|file|page|document) is (?:{NEVER_A_TOPIC}|private)\b")
OPENING = re.compile(r"\s*(?:# .*\s*)?(?![-*+#] |##|\d+\.)(?P<first>\S.*(?:\n>.*)*)")
LONGEST_BANNER = 12
IN_BRACKETS = re.compile(r"\[[^\[\]]{12,}(?:\](?!\()|$)|\([^()]{12,}(?:\)|$)")
STARTS_A_BLOCK = re.compile(rf"(?im)[ \t]*(?:[-*+]|\d+\.|#{{1,6}}|\|) |(?!>){OPENS_A_LINE}")
# How far a label reaches is a rank: a heading's level, and then a block's indentation.
BELOW_HEADINGS = 7


def is_a_note_to_self(sentence: str) -> bool:
    """In a draft, where such words may well be the subject, only a label in brackets counts."""
    return any(map(has_a_label, IN_BRACKETS.findall(sentence)))


def has_a_label(text: str) -> bool:
    return bool(LABEL.search(text))


def labels_all_of_it(title: str, text: str) -> bool:
    """A label in the title, in a short first line, or on a line of its own like a stamp."""
    prose = FENCED.sub("", text)
    first = opening["first"] if (opening := OPENING.match(prose)) else ""
    is_a_banner = len(first.split()) <= LONGEST_BANNER and has_a_label(first)
    return is_a_banner or has_a_label(title) or bool(ALONE.search(prose) or OF_ITSELF.search(prose))


def without_labelled_parts(text: str, label: re.Pattern[str] = LABEL) -> str:
    """A heading takes its section along, and a list item the items under it."""
    kept, reach = [], None
    for block, prose in _blocks(text) if label.search(text) else [(text, "")]:
        rank = _rank(prose)
        if reach is not None and rank > reach:
            continue
        reach = None
        if not label.search(prose):
            kept.append(block)
        else:
            reach = BELOW_HEADINGS - 1 if INTRODUCES.fullmatch(prose) and rank == BELOW_HEADINGS else rank
    return "".join(kept)


def _blocks(text: str) -> Iterator[tuple[str, str]]:
    """Each paragraph, heading or item, and a copy of it in which code is blanked."""
    prose = FENCED.sub(lambda code: "x" * len(code[0]), text)
    starts, position, before = [0], 0, ""
    for line in prose.splitlines(keepends=True):
        is_after_an_end = not before.strip() or _rank(before) < BELOW_HEADINGS
        opens_a_quotation = line.startswith(">") and not before.startswith(">")
        if position and line.strip() and (is_after_an_end or opens_a_quotation or STARTS_A_BLOCK.match(line)):
            starts.append(position)
        position, before = position + len(line), line
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        yield text[start:end], prose[start:end]


def _rank(block: str) -> int:
    level = len(block) - len(block.lstrip("#"))
    is_a_heading = 0 < level < BELOW_HEADINGS and block[level : level + 1] == " "
    return level if is_a_heading else BELOW_HEADINGS + len(block) - len(block.lstrip(" \t"))
