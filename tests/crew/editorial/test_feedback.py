import pytest

from crew.checking.sentences import plain, sentences
from crew.editorial.tidying import tidy_section, without_repeats
from tests.fakes.models import reading
from tests.owner import ARTICLE, NOTE


def test_code_drops_the_section_and_the_writer_does_the_rest(owner, models):
    owner.draft()
    models.will("# Cold dough\n\nFor two years I only baked on Sundays.")
    reply = owner.say("shorter, and drop the second section")
    article = models.prompt().partition("<article>")[2]
    assert "Why it works" not in article and "<feedback>shorter</feedback>" in article
    assert reply.version == 2
    assert "Dropped the section “Why it works”" in reply.text


@pytest.mark.parametrize(
    ("feedback", "gone"),
    [
        ("drop the first section", "Sundays"),
        ("Please remove section 3.", "loaves"),
        ("cut the 2nd paragraph", "tastes"),
    ],
)
def test_dropping_a_part_needs_no_model(owner, feedback, gone):
    owner.draft()
    owner.say(feedback)
    assert gone not in owner.version().body and owner.version().body.count("## ") == 2


@pytest.mark.parametrize("feedback", ["don't drop the second section, shorten it", "cut the second section in half"])
def test_what_only_looks_like_a_drop_goes_to_the_writer(owner, models, feedback):
    owner.draft()
    models.will(ARTICLE)
    owner.say(feedback)
    assert "Why it works" in models.prompt()


def test_a_section_that_is_not_there(owner):
    owner.draft()
    assert "has 3 sections" in owner.say("drop the ninth section").text
    assert (owner.piece().state, owner.piece().version) == ("waiting", 1)


def test_a_given_title_is_set_exactly(owner):
    owner.draft()
    assert "Problem" not in owner.say('change the title to "Salt and 99 Sundays"').text
    assert owner.version().title == "Salt and 99 Sundays"


def test_a_revision_is_checked_again_but_not_argued_with(owner, models):
    owner.draft()
    models.will(f"{ARTICLE} We sold 40 loaves. Some 73% of bakers agree.")
    owner.say("add that we sold 40 loaves. Don't say 73% of bakers agree")
    assert [finding.sentence for finding in owner.version().findings] == ["Some 73% of bakers agree."]


def test_a_small_model_is_given_only_the_part_in_question(owner, models):
    owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    models.will("Three loaves a week, for 15 minutes of work.")
    owner.say("make the ending punchier")
    assert "Sundays" not in models.prompt()
    assert plain(owner.version().body).endswith("## Now\n\nThree loaves a week, for 15 minutes of work.")


def test_a_new_topic_starts_a_new_piece(owner, models):
    owner.draft()
    models.will(reading(), "# Starters\n\nSourdough proved in the fridge tastes better.")
    assert owner.say("now write a post about sourdough starters").piece == 2
    assert owner.piece(1).version == 1


def test_when_it_could_be_either_the_owner_is_asked(owner, models):
    owner.draft()
    assert "feedback" in owner.say("@writer rye flour").text
    models.will(ARTICLE)
    assert owner.say("feedback").version == 2
    assert "<feedback>rye flour</feedback>" in models.prompt()


def test_feedback_on_an_old_message_revises_that_version(owner):
    first = owner.draft()
    owner.say("drop the first section")
    owner.say("drop the last section", reply_to=first.id)
    assert "## Sundays" in owner.version().body and owner.piece().version == 3


def test_replace_and_go_back(owner):
    owner.draft()
    assert "Problem" not in owner.say('replace "15 minutes" with "20 minutes"').text
    assert "20 minutes" in owner.version().body
    assert "does not contain" in owner.say('replace "rye" with "wheat"').text
    owner.say("go back to version 1")
    owner.say("approve")
    assert "15 minutes" in owner.posts["cold-dough.md"]


def test_mending_a_typo_does_not_vouch_for_the_figure_beside_it(owner, models):
    owner.draft()
    models.will(f"{ARTICLE} Some 73% of bakres agree.")
    owner.say("longer")
    assert "the figure “73%”" in owner.say('replace "bakres" with "bakers"').text


def test_an_attached_copy_is_an_edit_and_keeps_its_citations(owner):
    owner.draft()
    edited = plain(ARTICLE).replace("Cold dough", "Warm bread") + " Ask Marguerite, at https://example.org/m."
    reply = owner.say(
        attachments=[str(owner.write("edit.md", b"\xef\xbb\xbf" + edited.replace("\n", "\r\n").encode()))]
    )
    assert (reply.piece, reply.version, owner.version().title) == (1, 2, "Warm bread")
    assert "tastes better. [1]" in reply.text and not owner.version().findings


@pytest.mark.parametrize("correction", ["I said Fernhill", "No, I said Fernhill, not Fern Hill."])
def test_i_said_corrects_transcript_and_draft(owner, correction):
    owner.draft()
    owner.say(correction)
    assert "at Fernhill." in owner.piece().said and "at Fernhill." in owner.version().body
    assert not owner.version().findings


def test_a_corrected_name_is_a_hint_to_the_transcriber(owner, monkeypatch):
    hints = []
    monkeypatch.setattr(
        "integrations.speech.transcriber.Transcriber.transcribe",
        lambda _, path, names: hints.extend(names) or "/help",
    )
    owner.configure(known_names=["Okafor"])
    owner.draft(note=NOTE.replace("Fern Hill", "Fern Hill, or Vern Hill"))
    owner.say("I said Fernhill")
    owner.say(attachments=["examples/voice-note.ogg"])
    assert hints == ["Okafor", "Fernhill"]


CYCLING = (
    " I started in January and rode to the office each day, through rain and wind, and by spring I had lost weight," * 2
)


@pytest.mark.parametrize(
    "text",
    [
        f"Change of topic: cycling.{CYCLING}",
        f"More people should cycle to work.{CYCLING}",
        "Add milk to my shopping list",
    ],
)
def test_another_subject_leaves_the_draft_alone(owner, models, text):
    owner.draft()
    models.otherwise = lambda request: reading() if "output_config" in request else "# Cycling\n\nCycle to work."
    owner.say(text)
    assert owner.piece(1).version == 1


@pytest.mark.parametrize(
    "text",
    [
        "give me a shorter draft",
        "Write something about the flour in the second section",
        "I said shorter",
        "change the title to sound less formal",
        "I like it overall. However I think you overstate how hard Sundays were."
        + " It was not so bad at all, in truth." * 4,
    ],
)
def test_these_are_feedback_for_the_writer(owner, models, text):
    owner.draft()
    models.will(ARTICLE)
    reply = owner.say(text)
    assert (reply.piece, reply.version, owner.version().title) == (1, 2, "Cold dough")


def test_several_replacements_and_whole_words(owner):
    owner.draft()
    owner.say('replace "March" with "April" and "three" with "four"')
    assert "in April I put" in owner.version().body and "four loaves" in owner.version().body
    assert "does not contain" in owner.say('replace "our" with "the"').text


@pytest.mark.parametrize(
    ("feedback", "flagged"), [("It's four loaves, not three", False), ("add a source for the four loaves claim", True)]
)
def test_a_correction_vouches_for_a_figure_and_a_question_does_not(owner, models, feedback, flagged):
    owner.draft()
    models.will(ARTICLE.replace("three", "four"))
    owner.say(feedback)
    assert bool(owner.version().problems) == flagged


def test_a_misheard_number_is_corrected_in_digits_too(owner):
    owner.draft()
    owner.say("I said fifty, not fifteen")
    assert "50 minutes" in owner.version().body and not owner.version().findings


def test_a_cut_down_copy_is_an_edit_and_its_note_is_feedback(owner):
    owner.draft()
    copy = owner.write("edit.md", "# Cold dough\n\n## One\n\nShort.\n\n## Sources\n\nMine.\n\n## Three\n\nEnd.")
    owner.say("drop the first section", attachments=[str(copy)])
    assert plain(owner.version().body) == "## Sources\n\nMine.\n\n## Three\n\nEnd."


def test_for_a_small_model_shorter_drops_the_padding_and_changes_no_sentence(owner, models):
    padding = "Baking is a journey of patience and joy. Embrace the aroma, and happy kneading to you all!"
    owner.draft(ARTICLE.replace("## Now", f"## Tips\n\n{padding}\n\n## Now"))
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    before = owner.version().body
    assert "version 2" in owner.say("Make it a bit shorter, please").text
    after = owner.version().body
    assert "Tips" not in after and "joy" not in after and all(s.text in before for s in sentences(after))


def test_the_writers_own_sentences_are_counted_for_the_owner(owner):
    assert "added 1 sentence of opinion or advice" in owner.draft(f"{ARTICLE} You should give it a go.").text


def test_feedback_on_a_piece_that_lacked_material_is_taken_as_material(owner, models):
    models.will(reading(queries=["zither"]))
    assert "too little" in owner.say("Write a post about zithers").text
    owner.say("/drafts")
    models.will(reading(), ARTICLE)
    assert owner.say(f"/revise {NOTE}").kind == "draft"


@pytest.fixture
def small_writer(owner, models):
    """A draft is open, and any feedback goes to a small model."""
    owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    return owner


def test_feedback_on_the_title_leaves_the_text_alone(small_writer, models):
    before = small_writer.version().body
    models.will({"title": "The fridge"})
    small_writer.say("the title is dull, give me a better one")
    assert (small_writer.version().title, small_writer.version().body) == ("The fridge", before)


def test_what_the_owner_adds_goes_in_as_they_said_it(small_writer):
    small_writer.say("add that my first loaves were bricks")
    assert "My first loaves were bricks. [e" in small_writer.version().body and not small_writer.version().findings


def test_the_closing_words_stand_once_even_if_the_writer_works_them_in(owner):
    owner.say('always end with "Thanks for reading."')
    assert owner.draft(f"{ARTICLE} Thanks for reading.").text.count("Thanks for reading.") == 1


def test_a_dropped_section_counts_towards_shorter(small_writer):
    small_writer.say("shorter, and drop the last section")
    assert (
        small_writer.version().body
        == small_writer.app.memory.pieces.version(small_writer.piece(), 1).body.partition("\n\n## Now")[0]
    )


def test_shorter_keeps_the_opening_and_the_point(small_writer):
    small_writer.say("cut it in half")
    assert all(part in small_writer.version().body for part in ("two years", "three loaves"))


def test_a_long_description_ends_with_a_sentence(owner):
    told = "For two years I only baked on Sundays. "
    owner.draft(f"{ARTICLE}\nDescription: {told * 9}")
    assert owner.version().description == (told * 5).strip()


STEPS = "1. Mix it all.\n2. Wait an hour.\n3. Fold the dough four times.\n4. Chill it.\n5. Bake it."
TABLE = "| Flour | Water |\n|---|---|\n| rye | 80 |\n| wheat | 70 |"
SEASONS = "In summer I leave it out for four hours. The kitchen gets hot. In winter I leave it out for nine hours."
INTRO = "I bake a lot. It is good fun. Friends come round."
RECIPE = f"# Bread\n\n{INTRO}\n\n## Times\n\n{SEASONS}\n\n## How\n\n{STEPS}\n\n{TABLE}"


@pytest.mark.parametrize("feedback", ["much shorter", "add that we use rye flour"])
def test_steps_and_tables_stay_whole(small_model_owner, feedback):
    small_model_owner.say("/submit", attached=RECIPE)
    assert "version 2" in small_model_owner.say(feedback).text
    assert f"{STEPS}\n\n{TABLE}\n" in f"{plain(small_model_owner.version().body)}\n"


def test_revising_one_part_takes_no_sentence_from_another(small_model_owner, models):
    small_model_owner.say("/submit", attached=RECIPE)
    models.will("I bake a lot, and friends come round.")
    assert "version 2" in small_model_owner.say("make the intro punchier").text
    assert SEASONS in plain(small_model_owner.version().body)


def test_two_facts_in_like_words_are_no_repeat():
    assert without_repeats(SEASONS, SEASONS) == SEASONS


@pytest.mark.parametrize("feedback", ["add that to the intro", "mention that earlier"])
def test_a_direction_is_not_pasted_in_as_a_sentence(small_writer, models, feedback):
    models.otherwise = "For two years I only baked on Sundays."
    small_writer.say(feedback)
    assert feedback.partition("that ")[2] not in small_writer.version().body.lower()


def test_the_closing_words_may_also_stand_in_the_middle(owner):
    owner.say('always end with "Thanks for reading. Bake more."')
    assert owner.draft(ARTICLE.replace("## Now\n\n", "## Now\n\nBake more. ")).text.count("Bake more.") == 2


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("tags: C#, .NET", ["C#", ".NET"]),
        ("tags: none", []),
        ("tag it bread and publish", []),
        ("tag this for later", []),
    ],
)
def test_only_tags_become_tags(owner, models, text, tags):
    owner.draft()
    models.otherwise = "Which tags?"
    owner.say(text)
    assert list(owner.piece().tags) == tags


@pytest.mark.parametrize(
    "text", ["I hate the title, it is like all those clickbait articles", "I hate writing articles on Mondays"]
)
def test_a_complaint_is_no_standing_rule(owner, models, text):
    owner.draft()
    models.otherwise = ARTICLE
    owner.say(text)
    assert "hate" not in owner.read("data/persona.md")


def test_a_repeat_is_not_cut_out_of_a_list():
    text = "Review each meeting afterwards.\n\n1. Review each meeting afterwards. This shows what to improve."
    assert without_repeats(text, "") == text


def test_a_small_models_remarks_on_its_task_are_no_part_of_a_section():
    answer = "## Corrected dictation\n\nShe sleeps upstairs now.\n\nThis article is intended for dog owners."
    assert tidy_section(answer, "She sleeps upstairs now.", 50, headed=True) == "She sleeps upstairs now."
