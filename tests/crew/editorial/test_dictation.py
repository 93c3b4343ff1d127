import pytest

from crew import Message
from crew.editorial.dictation import sort_sentences
from tests.fakes.models import corrections, reading
from tests.owner import ARTICLE, NOTE


@pytest.mark.parametrize(
    ("said", "points"),
    [
        ("Um, so the, the roof, uh, leaked. Make it three hundred words.", ["So the roof leaked."]),
        ("Okay, so I want to write about roofs. Ours leaked. Keep it fairly light.", ["Ours leaked."]),
        ("Write a 400-word post about roofs.", []),
        ("Write a post saying that we close on 3 May.", ["we close on 3 May."]),
        (
            "It leaked all night, oh remind me to buy milk, anyway we fixed it.",
            ["It leaked all night, anyway we fixed it."],
        ),
        ("It leaked. Remind me to buy milk. And eggs. And then it stopped.", ["It leaked.", "And then it stopped."]),
        ("It leaked. Off the record. Karen is leaving. We fixed it.", ["It leaked.", "We fixed it."]),
        ("This next bit is not for the post. I owe Dave. Lots. Anyway, it leaked.", ["It leaked."]),
        ("It leaked. Karen is leaving. That was off the record.", ["It leaked."]),
        (
            "i started baking in march remind me to buy milk the dough goes in the fridge overnight and i bake it cold",
            ["I started baking in march  the dough goes in the fridge overnight and i bake it cold"],
        ),
    ],
)
def test_what_to_say_is_kept_apart_from_the_rest(said, points):
    assert sort_sentences(said).points == points


@pytest.mark.parametrize(
    "sentence",
    [
        "Roofs remind me of home.",
        "My kids always remind me to slow down, and that is the point.",
        "You have to hold on, even when it hurts.",
        "Most people ignore that warning.",
        "The minister spoke off the record about it.",
        "The gap was 5 mm or 5 um wide.",
        "It was fifty fifty in Bora Bora, so I gave her her keys.",
        "Make it with rye flour and warm water.",
        "Keep it covered overnight.",
        "It should be sticky and smell sour.",
        "Readers are leaving newspapers in droves.",
        "Do a review every Friday, it takes me ten minutes.",
    ],
)
def test_content_that_only_sounds_like_something_else_is_kept(sentence):
    assert sort_sentences(f"It began in May. {sentence}").points == ["It began in May.", sentence]


def test_a_name_that_was_not_to_be_mentioned_is_a_problem(owner, models):
    last = "It takes 15 minutes of work, and we get three loaves a week at Fern Hill."
    models.will(reading(), ARTICLE, corrections(last), corrections(last))
    assert "never to use “Fern Hill”" in owner.say(f"{NOTE} Don't mention Fern Hill.").text


@pytest.mark.parametrize(
    "text", ["👍" * 3000 + " x", "." * 60_000, "a." * 40_000, "so " * 30_000, "[" * 50_000, '"a ' * 20_000]
)
def test_odd_long_input_gets_an_answer(owner, models, text):
    owner.draft()
    models.otherwise = lambda request: reading() if "output_config" in request else ARTICLE
    assert "fault of its own" not in owner.say(f"{NOTE} {text}").text + owner.say(text).text


def test_voice_notes_in_a_row_make_one_piece_unless_separated(owner, models):
    second = "The other thing is that the crust comes out darker and crisper when the dough goes into the pot cold."
    for text in (NOTE, second):
        owner.app.accept(Message("terminal", text, spoken=True))
    models.will(reading(), ARTICLE)
    owner.app.catch_up("terminal", lambda reply: None)
    assert [piece["id"] for piece in owner.app.memory.pieces.listing()] == [1]
    assert "Sundays" in models.prompt() and "crisper" in models.prompt()
    models.will(reading(), ARTICLE, reading(), "# Crust\n\nThe crust comes out darker.")
    owner.say("separate", reply_to=2)
    assert (owner.piece(1).state, owner.piece(2).said, owner.piece(3).said) == ("cancelled", NOTE, second)
