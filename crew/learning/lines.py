"""Rules and facts as lines of a Markdown list, and when a new one replaces an old one."""

import re

from crew.language import content_roots
from integrations.comments import without_comments

OF_A_POST = r"(?: (?:every|each|my|the|posts?|articles?|pieces?))*"
# Two lines that fill the same slot cannot both hold.
SLOTS = [
    rf"^(?!never|don|do not).*\b(?:end|close|finish|sign off){OF_A_POST} with\b",
    rf"^(?!never|don|do not).*\b(?:start|open|begin){OF_A_POST} with\b",
    r"\b(?:british|american|uk|us) (?:spelling|english)\b",
    r"\bembeds?\b.*\b(?:width|wide)\b",
    r"\b(?:first|third) person\b",
    r"^(?!.*\b(?:paragraph|sentence|title|headline|intro)).*\b\d+ words\b",
    r"^i (?:now )?live in\b|^i (?:have )?moved to\b",
    r"^i (?:now )?work (?:at|for)\b",
    r"^call me\b|^my name is\b",
]
NEW_RULE = re.compile("New rule “(.+)”")
DIRECTIVES = "always never use say word phrase write post article piece don't stop fine okay allowed ever"


def read_lines(text: str) -> list[str]:
    """Whatever the owner typed counts, list marks or not. Headings and comments do not."""
    lines = (re.sub(r"^\s*[-*+] ", "", line).strip() for line in without_comments(text).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def with_line(text: str, line: str) -> str:
    return f"{text.rstrip()}\n- {line}\n".lstrip("\n")


def without_lines(text: str, unwanted: list[str]) -> str:
    return "".join(line for line in text.splitlines(keepends=True) if not set(read_lines(line)) & set(unwanted))


def as_line(words: str) -> str:
    line = " ".join(words.replace("<!--", "").split()).lstrip("#-* ").rstrip(" ,;")
    return line[:1].upper() + line[1:] + ("." if line[-1:] not in '.!?"”' else "")


def says_the_same(new: str, old: str) -> bool:
    """Most of the old line is in the new one, or all of the new one in the old."""
    a, b = (content_roots(line) - content_roots(DIRECTIVES) for line in (new, old))
    return bool(a and b) and (len(a & b) > 0.6 * len(b) or a <= b)


def supersedes(new: str, old: str) -> bool:
    """True if they say the same, or the opposite, or fill the same slot."""
    a, b = (content_roots(line) - content_roots(DIRECTIVES) for line in (new, old))
    if a and a == b:
        # An exact ban is not given up for a looser wording of it.
        return not (re.search('["“]', old) and not re.search('["“]', new) and new.split()[0] == old.split()[0])
    subjects = [re.match(r"(?i)my ([\w' ]+? (?:is|are) (?:called|named|on|(?=\d)))", line) for line in (new, old)]
    if subjects[0] and subjects[1]:
        return subjects[0][1].lower() == subjects[1][1].lower()
    # A line that says several things is not given up for one of them.
    single = not re.search(r"[;,]| and ", re.sub(r"[\"“].*[\"”]", "", old))
    return single and any(re.search(slot, new, re.I) and re.search(slot, old, re.I) for slot in SLOTS)
