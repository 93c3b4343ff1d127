"""Text as safe HTML: Markdown, an article with each sentence marked by its check, and a word diff."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

import nh3
from markupsafe import Markup, escape

from crew.checking.sentences import plain, rewrite, sentences
from integrations.markdown import parser
from memory.records import Excerpt, Finding, Version

# Without images, so that opening a draft tells no other site about it.
MARKDOWN = parser().disable("image")
ATTRIBUTES = {"a": {"href"}, "ol": {"start"}, "span": {"class", "data-check", "tabindex", "role"}}
# Rare brackets carry a sentence's bounds through the renderer. Being punctuation, they leave emphasis as it is.
OPENS, NUMBERED, CLOSES = "⸂⸄⸃"
# A bracket would break a table's row or a link's definition. Their findings are still listed.
UNMARKABLE = re.compile(r"\||\[[^\]]+\]:")


@dataclass(frozen=True)
class Check:
    number: int
    sentence: str
    findings: list[Finding]
    excerpts: list[Excerpt]

    @property
    def verdict(self) -> str:
        severities = [finding.severity for finding in self.findings]
        return max(severities, key=["doubt", "problem"].index, default="traced" if self.excerpts else "uncited")


def markdown(text: str) -> Markup:
    return _cleaned(MARKDOWN.render(text))


def marked(version: Version, excerpts: Sequence[Excerpt]) -> tuple[Markup, list[Check]]:
    body = version.body.translate(str.maketrans(OPENS + NUMBERED + CLOSES, "[[]"))
    checks, bracketed = [], {}
    for number, sentence in enumerate(sentences(body)):
        findings = [finding for finding in version.findings if finding.sentence == sentence.text]
        checks.append(Check(number, sentence.text, findings, [e for e in excerpts if e.number in sentence.cites]))
        if not UNMARKABLE.match(sentence.text) and (findings or not sentence.is_heading):
            bracketed[sentence] = f"{OPENS}{number}{NUMBERED}{sentence.text}{CLOSES}"
    html = re.sub(
        rf"{OPENS}(\d+){NUMBERED}",
        lambda m: f'<span class="{checks[int(m[1])].verdict}" data-check="{m[1]}" tabindex="0" role="button">',
        MARKDOWN.render(plain(rewrite(body, bracketed))),
    )
    return _cleaned(html.replace(CLOSES, "</span>")), checks


def word_diff(old: Version, new: Version) -> Markup:
    a, b = (re.findall(r"\S+\s*", f"{version.title}\n\n{plain(version.body)}\n") for version in (old, new))
    parts = []
    for tag, a_start, a_end, b_start, b_end in difflib.SequenceMatcher(None, a, b).get_opcodes():
        gone, come = "".join(a[a_start:a_end]), "".join(b[b_start:b_end])
        parts.append(escape(come) if tag == "equal" else Markup("<del>{}</del><ins>{}</ins>").format(gone, come))
    return Markup().join(parts)


def _cleaned(html: str) -> Markup:
    return Markup(nh3.clean(html, attributes=ATTRIBUTES, url_schemes={"http", "https", "mailto"}))
