import pytest

from memory.messages import Message
from tests.fakes.models import calls, corrections, reading, schema_of, wishes
from tests.owner import ARTICLE, NOTE


def test_what_to_say_is_kept_apart_from_the_rest(owner, models):
    said = "Speaker 1: It leaked all night, oh remind me to ring Dave, anyway we\nfixed it."
    said += " Keep it light. [laughs] Is this on?"
    left_out = ["oh remind me to ring Dave,", "words that were never said"]
    models.will(reading(instructions=["Keep it"], asides=["this on"], leave_out=left_out), ARTICLE)
    owner.say(f"{said} {NOTE}")
    brief = owner.piece().brief
    assert brief.points[0] == "It leaked all night, anyway we fixed it."
    assert list(brief.instructions) == ["Keep it light."] and len(brief.asides) == 3
    assert not any(words in models.prompt() for words in ("Dave", "this on", "laughs", "milk"))


def test_what_is_off_the_record_stays_out_however_close_to_the_story(small_model_owner, models):
    models.will(reading(kinds=["content", "content", "aside", "content", "off the record"]))
    models.otherwise = "For two years I only baked on Sundays."
    reply = small_model_owner.say(f"{NOTE} Off the record, the oven at Fern Hill is stolen.")
    assert "off the record: “Off the record" in reply.text
    assert "stolen" not in str(models.requests[1:])


@pytest.mark.parametrize(
    "said",
    [
        "Fiz um pão com um pouco de centeio, e deixei a massa no frigorífico durante um dia inteiro antes de a cozer.",
        "Ich stehe um sechs Uhr auf, um den Teig aus dem Kühlschrank zu holen, und um acht ist das Brot dann fertig.",
    ],
)
def test_no_word_is_taken_for_a_filler(owner, models, said):
    models.will(reading(queries=[]), f"# Brot\n\n{said}")
    assert owner.say(said).kind == "draft"
    assert list(owner.piece().brief.points) == [said] and said in models.prompt()


def test_a_name_that_was_not_to_be_mentioned_is_a_problem(owner, models):
    last = "It takes 15 minutes of work, and we get three loaves a week at Fern Hill."
    models.will(reading(instructions=["Don't mention"]), wishes(unmentionable=["Fern Hill"]))
    models.will(ARTICLE, corrections(last), corrections(last))
    assert "never to use “Fern Hill”" in owner.say(f"{NOTE} Don't mention Fern Hill.").text


@pytest.mark.parametrize(
    "text", ["👍" * 3000 + " x", "." * 60_000, "a." * 40_000, "so " * 30_000, "[" * 50_000, '"a ' * 20_000]
)
def test_odd_long_input_gets_an_answer(owner, models, text):
    owner.draft()

    def answer(request):
        return calls("start_piece") if "tools" in request else reading()(request) if schema_of(request) else ARTICLE

    models.otherwise = answer
    assert "fault of its own" not in owner.say(f"{NOTE} {text}").text + owner.say(text).text


def test_voice_notes_in_a_row_make_one_piece_unless_separated(owner, models):
    second = "The other thing is that the crust comes out darker and crisper when the dough goes into the pot cold."
    for text in (NOTE, second):
        owner.app.accept(Message("terminal", text, spoken=True))
    models.will(calls("start_piece"), calls("add_material"), reading(), ARTICLE)
    owner.app.catch_up("terminal", lambda reply: None)
    assert [piece["id"] for piece in owner.app.memory.pieces.listing()] == [1]
    assert "Sundays" in models.prompt() and "crisper" in models.prompt()
    models.will(reading(), ARTICLE, reading(), "# Crust\n\nThe crust comes out darker.")
    owner.say("separate", reply_to=2)
    assert (owner.piece(1).state, owner.piece(2).said, owner.piece(3).said) == ("cancelled", NOTE, second)


def test_in_another_language_a_second_look_keeps_the_story_and_finds_the_errand(small_model_owner, models):
    story = "Zwei Jahre lang habe ich nur sonntags gebacken, weil ich dachte, der Teig braucht einen ganzen Tag."
    ending = "Jetzt habe ich den Teig im Kühlschrank, und ich backe nicht nur sonntags."
    models.will(reading(instructions=["Zwei Jahre"]), {"sentence_is": "story"}, {"sentence_is": "errand"})
    models.otherwise = lambda request: request["messages"][-1]["content"]
    small_model_owner.say(f"/write {story} Milch kaufen! {ending}")
    brief = small_model_owner.piece().brief
    assert (list(brief.points), brief.instructions, brief.asides) == ([story, ending], [], ["Milch kaufen!"])


def test_an_instruction_within_a_sentence_is_followed_and_not_printed(owner, models):
    models.will(reading(instructions_within=["Without naming the farm"]), ARTICLE)
    owner.say(f"Without naming the farm: it leaked all night. {NOTE}")
    brief = owner.piece().brief
    assert (list(brief.instructions), brief.points[0]) == (["Without naming the farm"], "it leaked all night.")


def test_a_word_or_two_of_instruction_stays_in_its_sentence(owner, models):
    models.will(reading(instructions_within=["And say"]), ARTICLE)
    owner.say(f"/write {NOTE} And say that the oven was a present.")
    assert "And say that the oven was a present." in owner.piece().brief.points


def test_a_confidence_goes_on_while_it_stays_with_the_same_person(small_model_owner, models):
    models.will(reading())
    models.otherwise = lambda request: (
        {"keep_out_of_the_post": "Off the record" in request["messages"][-1]["content"]}
        if "keep_out_of_the_post" in str(request.get("response_format"))
        else request["messages"][-1]["content"]
    )
    confidence = "Off the record, the miller cheated the whole village last winter. His son knew. He kept the books."
    small_model_owner.say(f"{NOTE} {confidence} The crust is darker too.")
    body = small_model_owner.version().body
    assert "crust is darker" in body and not any(word in body for word in ("miller", "son knew", "books"))


@pytest.mark.parametrize(
    ("said", "is_kept"),
    [
        ("The oven door sticks every single week, and this is off the record. The zebra was the mayor's.", False),
        ("The oven door sticks every single week, but that is off the record. The zebra was the mayor's.", True),
    ],
)
def test_a_sign_at_the_end_of_a_sentence_may_be_about_the_next(small_model_owner, models, said, is_kept):
    models.will(reading())
    models.otherwise = lambda request: (
        {"keep_out_of_the_post": "off the record" in request["messages"][-1]["content"]}
        if "keep_out_of_the_post" in str(request.get("response_format"))
        else request["messages"][-1]["content"]
    )
    small_model_owner.say(f"{NOTE} {said} The crust is darker too.")
    body = small_model_owner.version().body
    assert "crust is darker" in body and ("zebra" in body) == is_kept
