from hypothesis import given
from hypothesis import strategies as st

from integrations.comments import split_comments, with_comments_of, without_comments

PARTS = ["One two.", "three", " ", "\n", "\n\n", "`", "```\n", "- "]
COMMENTS = ["<!-- a -->", "%% b %%", "<!-- c\n\nd -->"]


@given(st.lists(st.sampled_from(["One", "two.", "\n\n", *COMMENTS])).map(" ".join))
def test_comments_stay_where_they_were_when_the_words_before_them_change(rest):
    former = f"At first {rest}"
    new = without_comments(former).replace("At first", "In the beginning")
    assert with_comments_of(former, new) == f"In the beginning {rest}"


@given(*(st.lists(st.sampled_from(parts)).map("".join) for parts in (PARTS + COMMENTS, PARTS)))
def test_no_change_to_a_text_shows_its_comments_or_loses_one(former, new):
    visible, comments = split_comments(with_comments_of(former, new))
    assert visible.strip() == new.strip()
    assert [comment.text for comment in comments] == [comment.text for comment in split_comments(former)[1]]


def test_a_comment_on_the_last_line_stays_on_a_line_of_its_own():
    assert with_comments_of("One.\n\nTwo.\n\n<!-- todo -->", "Uno.\n\nTwo.") == "Uno.\n\nTwo.\n\n<!-- todo -->"
