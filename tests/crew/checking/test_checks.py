import pytest
from hypothesis import given
from hypothesis import strategies as st

from crew.checking.checks import check
from crew.checking.citing import cite
from crew.checking.sentences import plain, sentences
from memory.records import Excerpt

EXCERPTS = [
    Excerpt("owner", "We moved to Leeds in 2019 with twenty-five boxes. See https://example.org/mine", number=1),
    Excerpt(
        "web",
        'Sales rose 40 percent to 2.5 million. "We never expected this demand," said Dr. Rao.',
        "Trade Weekly",
        "https://example.org/t",
        2,
    ),
    Excerpt("note", "Hives need 1,200 bees.", "Bees", "notes/Bees.md", 3),
]


@pytest.mark.parametrize(
    "sentence",
    [
        "We moved to Leeds with 25 boxes. [e1]",
        "Sales rose 40% to 2,500,000, according to Trade Weekly. [e2]",
        "Sales rose to 2.5M [e2].",
        "“We never expected this demand,” said Dr. Rao. [e2]",
        "Hives need 1200 bees. [e3]",
        "Moving is one of those things. Decluttering helps.",
        "Read [my page](https://example.org/mine).",
        "## Why Moving House Is Hard",
        "```\nx = 99  # Gartner\n```",
        "I think that you should try it.",
    ],
)
def test_faithful_sentences_pass(sentence):
    assert check("A title", sentence, EXCERPTS) == []


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("We moved to Leeds in 2018. [e1]", "figure “2018”"),
        ("We moved with thirty boxes. [e1]", "figure “30”"),
        ("Sales rose 40 percent. [e1]", "figure “40%”"),
        ("Sales rose to 2.5 billion. [e2]", "figure “2500000000”"),
        ("We moved to York. [e1]", "name “York”"),
        ("Harvard agrees.", "name “Harvard”"),
        ("Gartner found that it helps.", "name “Gartner”"),
        ('Rao said "we always expected this demand". [e2]', "quotation"),
        ("Sales rose. [e9]", "does not exist"),
        ("See https://example.org/t for more.", "link"),
        ("See [more](/relative).", "link"),
        ("See made-up.com today.", "link"),
        ("```\nhttps://made.up/x\n```", "link"),
        ("As Bees.md puts it, hives need bees. [e3]", "private note"),
        ("I once spent a summer sailing around remote islands.", "experience"),
        ("## 7 reasons", "figure “7”"),
    ],
)
def test_faults_are_problems(sentence, reason):
    [finding] = check("A title", sentence, EXCERPTS)
    assert finding.severity == "problem" and reason in finding.reason


def test_the_title_is_checked():
    assert check("How we moved in 1990", "", EXCERPTS)[0].sentence == "How we moved in 1990"


def test_a_figure_is_not_cited_to_an_excerpt_about_something_else():
    assert (
        cite("Hives need 1,200 bees. Trains carry 1,200 people.", EXCERPTS)
        == "Hives need 1,200 bees. [e3] Trains carry 1,200 people."
    )


def test_sentences_keep_abbreviations_quotations_and_marks():
    text = 'Dr. Rao paid 2.5 dollars. [e1] She said "Stop. Now." [e2][e3] Then [e4] she left.\n- A point'
    assert [(s.text, s.cites) for s in sentences(text)] == [
        ("Dr. Rao paid 2.5 dollars.", (1,)),
        ('She said "Stop. Now."', (2, 3)),
        ("Then she left.", (4,)),
        ("A point", ()),
    ]


@given(
    st.lists(
        st.sampled_from([*'.!?"“”#-*`\n\n    ', "Hives", "need", "1,200", "bees", "[e1]", "```", "é", "日本。", "Dr."])
    ).map("".join)
)
def test_citing_and_checking_never_change_the_words(text):
    cited = cite(text, EXCERPTS)
    check("T", cited, EXCERPTS)
    assert plain(cited).split() == plain(text).split()
