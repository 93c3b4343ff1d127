from hypothesis import given
from hypothesis import strategies as st

from integrations.telegram.rendering import render, split
from tests.fakes.telegram import units

MARKUP = [
    "**",
    "*",
    "_",
    "`",
    "```",
    "~~",
    "||",
    "# ",
    "> ",
    "- ",
    "1. ",
    "\n",
    "\n\n",
    " ",
    "|",
    "\n|-|-|\n",
    "<b>",
    "\\",
]
LINKS = ["[a](https://example.org/a)", "[b](/b)", "![c](https://example.org/c.png)", "<https://example.org>", "[^1]"]
WORDS = ["word", "👩‍👩‍👧‍👦", "🍞", "日本語", "مرحبا", "é", "नमस्ते", "x" * 90]
MARKDOWN = st.lists(st.sampled_from(MARKUP + LINKS + WORDS) | st.text(max_size=5), max_size=120).map("".join)


@given(MARKDOWN, st.integers(1, 40), st.sampled_from([60, 500, 4096]))
def test_any_markdown_splits_into_valid_parts_that_rejoin(markdown, repeats, limit):
    whole = render(markdown * repeats)
    rest = whole.text
    for part in split(whole, limit):
        assert part.text.strip() and units(part.text) <= limit and len(part.entities) <= 100
        boundaries = {units(part.text[:n]) for n in range(len(part.text) + 1)} if part.entities else set()
        assert all(e.length > 0 and {e.offset, e.offset + e.length} <= boundaries for e in part.entities)
        # Only a stretch of nothing but white space, which Telegram refuses, may be missing.
        skipped, found, rest = rest.partition(part.text)
        assert found and not skipped.strip()
    assert not rest.strip()


def test_html_footnotes_and_dollars_stay_text():
    text = "Use <b>this</b> for $5 or $6 || more.[^1] `<i>`\n\n<div>\nblock\n</div>\n\n[^1]: A note"
    assert render(text).text == text.replace("`", "")


def test_table_rows_become_a_list():
    text = render("| Fruit | Price |\n|---|---|\n| Fig | 2 |\n| Plum | 3 |").text
    assert [line[2:] for line in text.splitlines()] == ["Fruit: Fig; Price: 2", "Fruit: Plum; Price: 3"]


def test_a_link_that_telegram_would_refuse_is_plain_text():
    assert [entity.url for entity in render("[a](/b) [c](https://example.org/d)").entities] == ["https://example.org/d"]
