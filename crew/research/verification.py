"""Checks any article against the pages that it links to."""

import re
from collections.abc import Iterator

from crew.checking.checker import Checker
from crew.checking.kinds import asserts_a_fact, is_a_statement
from crew.checking.sentences import sentences
from crew.checking.specifics import BOLD_LABEL, MARKDOWN_LINK, specifics
from crew.research.web import Web, side_by_side
from crew.text.language import URL, links
from memory.records import Finding

MAX_LINKS = 50
DEFINITION = re.compile(r"(?m)^(\[[^\]\n]+\]):.*$")


def verify_article(
    markdown: str, checker: Checker, web: Web, failures: list[str]
) -> Iterator[tuple[str, Finding | None]]:
    """Each factual sentence with what is wrong with it. One with no link of its own may rest on any of them."""
    pages = side_by_side(web.read, links(markdown)[:MAX_LINKS], failures)
    if len(links(markdown)) > MAX_LINKS:
        failures.append(f"Only the first {MAX_LINKS} links were read.")
    texts = {url: f"{page.title}.\n{page.text}" for url, page in pages.items()}
    footnotes = {match[1]: match[0] for match in DEFINITION.finditer(markdown)}
    article = DEFINITION.sub("", markdown)
    # A footnote's mark goes before the full stop, so that it stays with its sentence.
    for sentence in sentences(re.sub(r"([.!?])((?:\[\^[^\]]+\])+)", r"\2\1", article)):
        own = links(" ".join([sentence.text, *(text for mark, text in footnotes.items() if mark in sentence.text)]))
        text = re.sub(
            r"\[\^[^\]]+\]|(?<=\])\[[^\]]*\]| ?[(<]+[>)]+", "", URL.sub("", MARKDOWN_LINK.sub(r"\1", sentence.text))
        )
        text = " ".join(text.split())
        # A heading or a label names a subject. Only a figure or a plain assertion makes it a claim.
        is_a_label = sentence.is_heading or bool(BOLD_LABEL.fullmatch(text))
        found = [specific for specific in specifics(text) if specific.figure or not is_a_label]
        if found or asserts_a_fact(text) or (own and is_a_statement(text) and not is_a_label):
            read = [texts[url] for url in own or texts if url in texts]
            yield text, checker.verify(text, read, is_heading=is_a_label)
