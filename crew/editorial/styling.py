"""Holds a draft to the house style, and keeps the owner's videos in it."""

import re
from dataclasses import replace
from itertools import takewhile

from crew.checking.sentences import plain, rewrite, sentences, with_marks
from crew.checking.specifics import QUOTATION
from crew.editorial.draft import Draft
from crew.learning.house_style import HouseStyle
from crew.text.language import URL, links
from integrations.publishers.embeds import video_of


def in_house_style(draft: Draft, style: HouseStyle, said: str = "") -> Draft:
    """`said` is given for a first draft only: later, a video that is missing was taken out on purpose."""
    changes = {
        sentence: with_marks(text, sentence.cites)
        for sentence in sentences(draft.body)
        if (text := _substituted(sentence.text, style)) != sentence.text
    }
    # A writer that knows of the closing words works them in, and they would then stand twice.
    closing = {sentence.text for sentence in sentences(style.closing_text)}
    changes |= dict.fromkeys(takewhile(lambda sentence: sentence.text in closing, reversed(sentences(draft.body))), "")
    paragraphs = [
        text for text in rewrite(draft.body, changes).split("\n\n") if not text or plain(text) != style.closing_text
    ]
    videos = [link for link in links(said) if video_of(link) and link not in map(plain, paragraphs)]
    body = "\n\n".join([*paragraphs, *videos, style.closing_text]).rstrip()
    return replace(draft, title=_substituted(draft.title, style).removesuffix(".") or draft.title, body=body)


def _substituted(text: str, style: HouseStyle) -> str:
    # Quotations, code and addresses are not ours to restyle.
    if QUOTATION.search(text) or "`" in text or "![" in text or URL.search(text):
        return text
    styled = text
    for pattern, replacement in style.substitutions.items():
        styled = re.sub(pattern, replacement, styled)
    if styled == text:
        return text
    styled = re.sub(r",? +(?=[.,;!?])", "", " ".join(styled.split()))
    return styled[:1].upper() + styled[1:]
