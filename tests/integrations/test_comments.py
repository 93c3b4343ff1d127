import pytest
from hypothesis import given
from hypothesis import strategies as st

from integrations.comments import split_comments, without_comments


@pytest.mark.parametrize(
    ("text", "visible"),
    [
        ("One %% x %% two.", "One two."),
        ("One <!-- x -->.", "One."),
        ("<!-- x -->\n\nOne.", "One."),
        ("One.\n\n%%\nx\n\n```\nx\n%%\n\nTwo. %%x%%", "One.\n\nTwo."),
        ("- a\n  <!-- x -->\n- b", "- a\n- b"),
        ("- a\n    - b %% x %%", "- a\n    - b"),
        ("One. <!-- x\n\nx", "One."),
        ("One. %% x\n\nx", "One."),
        ("One.\n\n[//]: # (x)\n\nTwo.", "One.\n\nTwo."),
        ("One {% comment %} x {% endcomment %} two.", "One two."),
        ("It`s wet <!-- x --> and I don`t mind.", "It`s wet and I don`t mind."),
        ("Up 5%% then. %% x %% Done.", "Up 5%% then. Done."),
        ("A tick ` here.\n<!-- x ` -->\nTwo.", "A tick ` here.\nTwo."),
        ("1. A ` key\n2. Then %% x %% run `ls`", "1. A ` key\n2. Then run `ls`"),
        ("> ```\n> code\n\nOne %% x %%", "> ```\n> code\n\nOne"),
        ("```\r\ncode\r\n```\r\nOne <!-- x -->", "```\r\ncode\r\n```\r\nOne"),
        (f"One %% {'x ' * 5000} %% two.", "One two."),
    ],
)
def test_comments_are_left_out(text, visible):
    assert without_comments(text) == visible


@pytest.mark.parametrize(
    "text",
    [
        "One.\n\n<!--more-->\n\nTwo.",
        "Write `<!-- x -->` or ``%% ` %%``.",
        "```html\n<!-- x -->\n```",
        "- a\n\n  ~~~mermaid\n  %% x\n  ~~~",
        "Code:\n\n    <!-- x -->\n",
        r"An escaped \<!-- x -->.",
        "It is 50%% off.",
    ],
)
def test_these_are_no_comments(text):
    assert split_comments(text) == (text, [])


def test_an_unclosed_one_is_known_by_its_line():
    comments = split_comments("%% a\nb %%\n\nOne.\n<!-- c")[1]
    assert [(comment.line, comment.closed) for comment in comments] == [(1, True), (5, False)]


@given(st.lists(st.sampled_from(["word", " ", "\n", "\n\n", "- ", "# ", "<!-- x -->", "%%x%%", "%%\nx\n\nx\n%%"])))
def test_no_comment_stays_and_no_word_goes(parts):
    visible = without_comments("a " + "".join(parts))
    assert "x" not in visible and visible.count("word") == parts.count("word")
