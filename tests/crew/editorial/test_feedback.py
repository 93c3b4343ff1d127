import pytest

from crew.checking.notation import Notation
from crew.checking.sentences import plain, sentences
from crew.editorial.tidying import tidy_section, without_repeats
from tests.fakes.models import asks_for, calls, calls_all, reading
from tests.owner import ARTICLE, NOTE


def tell_a_small_model(owner, feedback, asked, *answers):
    owner.models.will(asked, *answers)
    return owner.say(f"/revise {feedback}")


def test_code_drops_the_section_and_the_writer_does_the_rest(owner, models):
    owner.draft()
    both = calls_all(calls("revise", feedback="shorter"), calls("drop_part", unit="section", number=2))
    models.will(both, "# Cold dough\n\nFor two years I only baked on Sundays.")
    reply = owner.say("shorter, and drop the second section")
    article = models.prompt().partition("<article>")[2]
    assert "Why it works" not in article and "<feedback>shorter</feedback>" in article
    assert reply.version == 2
    assert "Dropped the section “Why it works”" in reply.text


@pytest.mark.parametrize(
    ("feedback", "gone"),
    [
        ("drop the first section", "Sundays"),
        ("Drop the last section.", "loaves"),
        ("drop the second paragraph", "tastes"),
    ],
)
def test_dropping_a_part_needs_no_model(owner, feedback, gone):
    owner.draft()
    owner.say(feedback)
    assert gone not in owner.version().body and owner.version().body.count("## ") == 2


def test_what_only_looks_like_a_drop_goes_to_the_writer(owner, models):
    owner.draft()
    owner.ask("don't drop the second section, shorten it", "revise", asks_for("shorten", part=2), ARTICLE)
    assert "Why it works" in models.prompt() and "Make it about" not in models.prompt()


def test_the_writer_is_given_a_length_only_if_one_was_asked_for(owner, models):
    owner.draft()
    feedback = "make it warmer, but don't shorten it"
    assert owner.ask(feedback, "revise", asks_for("reword"), ARTICLE, feedback=feedback).version == 2
    assert feedback in models.prompt() and "100 words" not in models.prompt()
    owner.ask("kürze es auf hundert Wörter", "revise", asks_for("shorten", words=100), ARTICLE)
    assert "100 words" in models.prompt()


def test_several_changes_in_one_message_make_one_version(owner, models):
    owner.draft()
    changes = calls_all(
        calls("replace_text", old="March", new="April", corrects=True),
        calls("revise", feedback="warmer"),
        calls("set_title", title="Slow bread"),
        calls("replace_text", old="two years", new="nine years", corrects=True),
        calls("drop_part", unit="section", number=-1),
    )
    models.will(changes, lambda request: request["messages"][-1]["content"][-1]["text"].split("article>")[1][:-2])
    replies = owner.replies("April not March, warmer, call it Slow bread, it was nine years, and lose the end")
    assert [reply.version for reply in replies if reply.kind == "draft"] == [2]
    version = owner.version()
    assert version.title == "Slow bread" and not version.findings
    assert "nine years" in version.body and "April" in version.body and "## Now" not in version.body


def test_any_of_many_open_drafts_can_be_named(owner, models):
    for number in range(1, 11):
        owner.say("/submit", attached=f"# Post {number}\n\nAbout thing {number}.\n\nThe end.")
    owner.say("/new")
    question = owner.say("reject")
    assert all(f"“Post {number}”" in question.text for number in range(1, 11))
    owner.say("1")
    assert owner.piece(1).state == "rejected"
    reply = owner.ask("in the second post, lose the last para", "drop_part", piece=2, unit="paragraph", number=-1)
    assert "Post 2" in models.prompt() and (reply.piece, reply.version, owner.piece(10).version) == (2, 2, 1)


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
    asked = asks_for("add my fact", facts=["we sold 40 loaves"])
    revised = f"{ARTICLE} We sold 40 loaves. Some 73% of bakers agree."
    owner.ask("add that we sold 40 loaves. Don't say 73% of bakers agree", "revise", asked, revised)
    assert [finding.sentence for finding in owner.version().findings] == ["Some 73% of bakers agree."]


def test_a_small_model_is_given_only_the_part_in_question(owner, models):
    owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    ending = "Three loaves a week at Fern Hill, for 15 minutes of work."
    tell_a_small_model(owner, "make the ending punchier", asks_for("reword", part=3), ending)
    assert "Sundays" not in models.prompt()
    assert plain(owner.version().body).endswith("## Now\n\nThree loaves a week at Fern Hill, for 15 minutes of work.")


def test_a_new_topic_starts_a_new_piece(owner, models):
    owner.draft()
    models.will(reading(), "# Starters\n\nSourdough proved in the fridge tastes better.")
    assert owner.say("now write a post about sourdough starters").piece == 2
    assert owner.piece(1).version == 1


def test_feedback_on_an_old_message_revises_that_version(owner):
    first = owner.draft()
    owner.say("drop the first section")
    owner.say("drop the last section", reply_to=first.id)
    assert "## Sundays" in owner.version().body and owner.piece().version == 3


def test_replace_and_go_back(owner):
    owner.draft()
    owner.say('replace "15 minutes" with "20 minutes"')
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


@pytest.mark.parametrize(("correction", "heard"), [("I said Fernhill", ""), ("Fernhill, not Fern Hill.", "Fern Hill")])
def test_i_said_corrects_transcript_and_draft(owner, correction, heard):
    owner.draft()
    owner.ask(correction, "correct_transcript", meant="Fernhill", heard=heard)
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
    owner.ask("I said Fernhill", "correct_transcript", meant="Fernhill")
    owner.say(attachments=["examples/voice-note.ogg"])
    assert hints == ["Okafor", "Fernhill"]


@pytest.mark.parametrize("text", ["I said shorter", "change the title to sound less formal"])
def test_these_are_feedback_for_the_writer(owner, text):
    owner.draft()
    reply = owner.ask(text, "revise", ARTICLE)
    assert (reply.piece, reply.version, owner.version().title) == (1, 2, "Cold dough")


def test_several_replacements_and_whole_words(owner, models):
    owner.draft()
    models.will(
        calls_all(calls("replace_text", old="March", new="April"), calls("replace_text", old="three", new="four"))
    )
    assert owner.say('replace "March" with "April" and "three" with "four"').version == 2
    assert "in April I put" in owner.version().body and "four loaves" in owner.version().body
    assert "does not contain" in owner.say('replace "our" with "the"').text


@pytest.mark.parametrize(
    ("said", "passed_on", "facts", "flagged"),
    [
        ("It's four loaves, not three", "", ["It's four loaves"], False),
        ("add a source for the four loaves claim", "", [], True),
        ("the number is wrong", "", ["we get four loaves"], True),
        ("yes, do that", "Say that we get four loaves", ["we get four loaves"], True),
    ],
)
def test_only_the_owners_own_statement_vouches_for_a_figure(owner, said, passed_on, facts, flagged):
    owner.draft()
    owner.ask(said, "revise", asks_for("reword", facts=facts), ARTICLE.replace("three", "four"), feedback=passed_on)
    assert bool(owner.version().problems) == flagged


def test_a_submitted_article_stays_unchecked_after_a_replacement(owner):
    owner.say("/submit", attached="# Bees\n\nI keep 12 hives.")
    reply = owner.ask("@writer it is 14 hives now", "replace_text", old="12", new="14")
    assert owner.version().body == "I keep 14 hives." and "not checked" in reply.text


def test_a_misheard_number_is_corrected_in_digits_too(owner):
    owner.draft()
    owner.ask("I said fifty, not fifteen", "correct_transcript", meant="fifty", heard="fifteen")
    assert "50 minutes" in owner.version().body and not owner.version().findings


def test_a_cut_down_copy_is_an_edit_and_its_note_is_feedback(owner, models):
    shown = owner.draft()
    copy = owner.write("edit.md", "# Cold dough\n\n## One\n\nShort.\n\n## Sources\n\nMine.\n\n## Three\n\nEnd.")
    models.will(calls_all(calls("use_edited_file"), calls("drop_part", unit="section", number=1)))
    owner.say("drop the first section", attachments=[str(copy)], reply_to=shown.id)
    assert plain(owner.version().body) == "## Sources\n\nMine.\n\n## Three\n\nEnd."


def test_for_a_small_model_shorter_drops_the_padding_and_changes_no_sentence(owner, models):
    padding = "Baking is a journey of patience and joy. Embrace the aroma, and happy kneading to you all!"
    owner.draft(ARTICLE.replace("## Now", f"## Tips\n\n{padding}\n\n## Now"))
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    before = owner.version().body
    assert "version 2" in tell_a_small_model(owner, "Make it a bit shorter, please", asks_for("shorten")).text
    after = owner.version().body
    assert "Tips" not in after and "joy" not in after and all(s.text in before for s in sentences(after))


def test_the_writers_own_sentences_are_counted_for_the_owner(owner):
    assert "1 with no claim" in owner.draft(f"{ARTICLE} You should give it a go.").text


def test_feedback_on_a_piece_that_lacked_material_is_taken_as_material(owner, models):
    models.will(reading(queries=["zither"], instructions=["Write a post"]))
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
    feedback = "the title is dull, give me a better one"
    tell_a_small_model(small_writer, feedback, asks_for("new title"), {"title": "The fridge"})
    assert (small_writer.version().title, small_writer.version().body) == ("The fridge", before)


def test_what_the_owner_adds_goes_in_as_they_said_it(small_writer):
    asked = asks_for("add my fact", facts=["my first loaves were bricks"])
    tell_a_small_model(small_writer, "add that my first loaves were bricks", asked)
    assert "My first loaves were bricks. [e" in Notation().shown(small_writer.version().body)
    assert not small_writer.version().findings


def always_end_with(owner, words):
    rule = f'always end with "{words}"'
    owner.ask(rule, "remember", quote=rule, kind="rule")


def test_the_closing_words_stand_once_even_if_the_writer_works_them_in(owner):
    always_end_with(owner, "Thanks for reading.")
    assert owner.draft(f"{ARTICLE} Thanks for reading.").text.count("Thanks for reading.") == 1


def test_a_dropped_section_counts_towards_shorter(small_writer, models):
    models.will({"unit": "section", "number": -1})
    small_writer.say("shorter, and drop the last section")
    assert (
        small_writer.version().body
        == small_writer.app.memory.pieces.version(small_writer.piece(), 1).body.partition("\n\n## Now")[0]
    )


def test_shorter_keeps_the_opening_and_the_point(small_writer):
    tell_a_small_model(small_writer, "cut it in half", asks_for("halve"))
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


@pytest.mark.parametrize(
    ("feedback", "asked"),
    [("much shorter", asks_for("halve")), ("add that we use rye", asks_for("add my fact", facts=["we use rye"]))],
)
def test_steps_and_tables_stay_whole(small_model_owner, feedback, asked):
    small_model_owner.say("/submit", attached=RECIPE)
    assert "version 2" in tell_a_small_model(small_model_owner, feedback, asked).text
    assert f"{STEPS}\n\n{TABLE}\n" in f"{plain(small_model_owner.version().body)}\n"


def test_revising_one_part_takes_no_sentence_from_another(small_model_owner, models):
    small_model_owner.say("/submit", attached=RECIPE)
    asked, intro = asks_for("reword", part=1), "I bake a lot, and friends come round."
    assert "version 2" in tell_a_small_model(small_model_owner, "make the intro punchier", asked, intro).text
    assert intro in plain(small_model_owner.version().body)
    assert SEASONS in plain(small_model_owner.version().body)


def test_two_facts_in_like_words_are_no_repeat():
    assert without_repeats(SEASONS, SEASONS) == SEASONS


def test_a_direction_is_not_pasted_in_as_a_sentence(small_writer, models):
    models.otherwise = "For two years I only baked on Sundays."
    reply = tell_a_small_model(small_writer, "mention that earlier", asks_for("add my fact", facts=["earlier"]))
    assert reply.version == 2 and "earlier" not in small_writer.version().body.lower()


def test_the_closing_words_may_also_stand_in_the_middle(owner):
    always_end_with(owner, "Thanks for reading. Bake more.")
    assert owner.draft(ARTICLE.replace("## Now\n\n", "## Now\n\nBake more. ")).text.count("Bake more.") == 2


def test_tags_keep_their_signs_and_can_be_cleared(owner):
    owner.draft()
    owner.ask("tags: C#, .NET", "set_post_details", tags=["C#", ".NET"])
    assert list(owner.piece().tags) == ["C#", ".NET"]
    owner.say("/tags none")
    assert not owner.piece().tags
    owner.say("/tags C#, .NET")
    assert list(owner.piece().tags) == ["C#", ".NET"]


def test_a_repeat_is_not_cut_out_of_a_list():
    text = "Review each meeting afterwards.\n\n1. Review each meeting afterwards. This shows what to improve."
    assert without_repeats(text, "") == text


def test_a_small_models_remarks_on_its_task_are_no_part_of_a_section():
    answer = "## Corrected dictation\n\nShe sleeps upstairs now.\n\nThis article is intended for dog owners."
    assert tidy_section(answer, "She sleeps upstairs now.", 50) == "She sleeps upstairs now."


def test_a_figure_changed_by_hand_is_changed_in_the_description_and_the_other_titles(owner):
    extras = "Other titles: Bread in 15 minutes | Fridge bread\nDescription: It takes 15 minutes of work at Fern Hill."
    owner.draft(f"{ARTICLE}\n\n{extras}")
    assert "15" in owner.version().description and len(owner.version().other_titles) == 2
    owner.say('replace "15 minutes" with "25 minutes"')
    assert owner.version().description == "It takes 25 minutes of work at Fern Hill."
    assert owner.version().other_titles == ["Bread in 25 minutes", "Fridge bread"]


def test_a_name_taken_out_of_the_text_leaves_the_description_too(owner):
    owner.draft(f"{ARTICLE}\n\nDescription: We get three loaves a week at Fern Hill.")
    assert "Description: ~~We get three" in owner.say('replace "at Fern Hill" with "at home"').text
    assert "Fern" not in owner.version().description


def test_a_title_with_its_own_word_for_a_corrected_figure_gets_a_doubt(owner):
    told = "The baking was held up by 11 sheep."
    owner.draft(f"{ARTICLE} {told}", f"{NOTE} {told}")
    owner.say('change the title to "11 woolly guests"')
    owner.say('replace "11 sheep" with "13 sheep"')
    [doubt] = [found for found in owner.version().findings if found.sentence == "11 woolly guests"]
    assert doubt.reason == "the article no longer has “11”"


def test_a_new_title_is_not_shown_with_an_address_that_the_post_will_not_have(owner):
    owner.draft()
    owner.say("approve")
    shown = owner.say('change the title to "Warm dough"').text
    assert "cold-dough" in shown and "warm-dough" not in shown
