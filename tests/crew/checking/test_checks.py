import pytest
from hypothesis import given
from hypothesis import strategies as st

from crew.checking.checker import Checker
from crew.checking.citing import cite
from crew.checking.meaning import Meaning
from crew.checking.notation import Notation
from crew.checking.sentences import plain, sentences
from crew.checking.verdicts import Material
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


def check(title, body, excerpts):
    return Checker(Meaning(None, None)).review(Notation().read(body), Material(excerpts), [title]).findings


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
        ("Hives are 40 percent wax. [e1]", "figure “40%”"),
        ("Sales rose to 2.5 billion. [e2]", "figure “2.5 billion”"),
        ("We moved to York. [e1]", "name “York”"),
        ("Harvard agrees.", "name “Harvard”"),
        ("Gartner found that it helps.", "name “Gartner”"),
        ('Rao said "we always expected this demand". [e2]', "quotation"),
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
        Notation().shown(cite("Hives need 1,200 bees. Trains carry 1,200 people.", EXCERPTS))
        == "Hives need 1,200 bees. [e3] Trains carry 1,200 people."
    )


def test_sentences_keep_abbreviations_quotations_and_marks():
    text = 'Dr. Rao paid 2.5 dollars. [e1] She said "Stop. Now." [e2][e3] Then [e4] she left.\n- A point'
    assert [(s.text, s.cites) for s in sentences(Notation().read(text))] == [
        ("Dr. Rao paid 2.5 dollars.", (1,)),
        ('She said "Stop. Now."', (2, 3)),
        ("Then she left.", (4,)),
        ("A point", ()),
    ]


def test_a_wrapped_sentence_is_one_and_code_holds_none():
    text = "Hives need\nBees. They do.\n\n    Not this. Nor this.\n\n> Quoted.\n> Twice.\n\nA heading\n---"
    assert [s.text for s in sentences(text)] == ["Hives need\nBees.", "They do.", "Quoted.", "Twice.", "A heading"]


@given(
    st.lists(
        st.sampled_from([*'.!?"“”#-*`\n\n    ', "Hives", "need", "1,200", "bees", "[e1]", "```", "é", "日本。", "Dr."])
    ).map("".join)
)
def test_citing_and_checking_never_change_the_words(text):
    cited = cite(text, EXCERPTS)
    check("T", cited, EXCERPTS)
    assert plain(cited).split() == plain(text).split()


@pytest.mark.parametrize(
    ("source", "sentence", "passes"),
    [
        ("We get three loaves.", "We get two loaves.", False),
        ("It took five years.", "It took one year.", False),
        ("It costs £5.", "It costs $5.", False),
        ("It was -5 degrees.", "It was 5 degrees.", False),
        ("It takes 15 minutes.", "It takes 15 hours.", False),
        ("It runs on 3.11.4 now.", "It runs on 3.11.9 now.", False),
        ("It opens on 3 May and shuts on 9 June.", "It opens on 9 May.", False),
        ("We met John Smith and Mary Jones.", "We met John Jones.", False),
        ("Exports rose 12%, while imports rose 4%.", "Imports rose 12%.", False),
        ("There are 412 hives.", "There are 400 hives.", False),
        ("There are 412 hives.", "There are nearly 400 hives.", False),
        ("It began in 2019.", "It began in about 2020.", False),
        ("It is a bakery.", "Apple bought the bakery.", False),
        ("It is heated to 230°C.", "It is heated to 230°F.", False),
        ("It cost 5 million dollars.", "It cost $5m.", True),
        ("It starts at 15:00.", "It starts at 3 pm.", True),
        ("It weighs 1,000 grams.", "It weighs 1 kg.", True),
        ("Some 25% agree.", "One in four agree.", True),
        ("It began in twenty nineteen.", "It began in 2019.", True),
        ("We bought a dozen eggs.", "We bought 12 eggs.", True),
        ("It took two and a half hours.", "It took 2.5 hours.", True),
        ("It is between 10 and 20 percent.", "It is 10% to 20%.", True),
        ("There are 412 hives.", "There are about 400 hives.", True),
        ("There are 412 hives.", "There are over 400 hives.", True),
        ("It sold 2,470,000 copies.", "It sold 2.5 million copies.", True),
        ("It is 5 km long.", "It is five kilometres long.", True),
        ("It opens on 2026-05-03.", "It opens on May 3, 2026.", True),
        ("The United Nations met in Germany.", "The UN met on German soil.", True),
        ("Exports rose 12%, while imports rose 4%.", "Imports rose 4%.", True),
        ("Of the riders, 41% had no car.", "Four in ten riders had no car.", True),
        ("Of the riders, 17% had no car.", "One in six riders had no car.", True),
        ("Of the riders, 17% had no car.", "A third of the riders had no car.", False),
        ("Two thirds of riders had no car.", "Some 66% of riders had no car.", True),
        ("She has a son.", "She has a third child.", True),
        ("We sold 13 000 jars.", "We sold 13,000 jars.", True),
        ("We sold 1,30,000 jars.", "We sold 130'000 jars.", True),
        ("The van was twelve grand.", "The van was £12,000.", True),
        ("A jar is three pounds fifty.", "A jar is £3.50.", True),
        ("The walk took an hour and a half.", "The walk took 90 minutes.", True),
        ("The walk took an hour and a half.", "The walk took 30 minutes.", False),
        ("We stayed a fortnight.", "We stayed 14 days.", True),
        ("I made 48 jars and 3 jars cracked.", "That left 45 jars.", True),
        ("I made 48 jars and 3 jars cracked.", "That left 44 jars.", False),
        ("I made 48 jars and 12 jars cracked.", "So 25% of the jars cracked.", True),
        ("The fee is £8 a month.", "The fee is £96 a year.", True),
        ("The fee is £8 a month.", "The fee is £8 a week.", False),
        ("Fares rose by 40%.", "Fares rose to 40%.", False),
        ("They cut the grant from £800 to £500.", "They cut the grant by £300.", True),
        ("They cut the grant from £800 to £500.", "They cut the grant to £300.", False),
        ("They cut the grant from £800 to £500.", "They cut the grant by £500.", False),
        ("It takes up to 16 hours.", "It takes at least 16 hours.", False),
        ("It takes at least 16 hours.", "It takes 16 hours or less.", False),
        ("The council plans to build a car park.", "The council built a car park.", False),
        ("The council plans to build a car park.", "The council will build a car park.", True),
        ("| Leeds | 40 |\n| York | 52 |", "| Leeds | 52 |\n|---|---|\n\nSo.", False),
        ("A heron came.", '![A heron](image:a.png "One of 300 herons")', False),
        ("Costs matter.", "**2. Running Costs:** costs matter.", True),
    ],
)
def test_figures_units_dates_and_names(source, sentence, passes):
    assert bool(check("T", f"{sentence} [e1]", [Excerpt("owner", source, number=1)])) != passes


def test_a_fact_with_no_source_is_a_problem_and_an_opinion_is_not():
    findings = check("Honey cures colds", "Sourdough prevents diabetes. It is a lovely thing to make.", EXCERPTS)
    assert [finding.sentence for finding in findings] == ["Honey cures colds", "Sourdough prevents diabetes."]


def test_the_title_of_the_owners_post_is_their_own_experience():
    post = Excerpt("post", "Sealant everywhere.", "I gave up on tubeless bicycle tyres", "https://blog.example/t", 1)
    assert not check("T", "Last, I gave up on tubeless bicycle tyres. [e1]", [post])


def test_a_well_known_name_is_a_doubt_and_imagined_speech_nothing():
    findings = check("T", 'Open Terminal on your Mac. You might mutter, "Not these boxes again."', EXCERPTS)
    assert [(finding.severity, finding.sentence) for finding in findings] == [("doubt", "Open Terminal on your Mac.")]


def test_a_sequence_told_as_a_cause_is_a_doubt():
    source = Excerpt("note", "The lane opened in May. Cycling rose in the following year.", number=1)
    [finding] = check("T", "The lane led to more cycling.", [source])
    assert finding.reason == "its source gives no cause"


def test_a_notes_title_backs_its_year_and_no_other():
    note = [Excerpt("note", "The wind stopped us on 20 days.", "Books 2025", "notes/books.md", 1)]
    assert not check("Wind", "The wind stopped us on 20 days in 2025. [e1]", note)
    assert check("Wind", "The wind stopped us on 20 days in 2024. [e1]", note)
