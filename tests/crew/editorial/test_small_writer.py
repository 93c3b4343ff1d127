"""A small model's draft is the owner's words, whatever the model makes of them."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crew.actions.revising import DropPart, Revise, SetTitle
from crew.checking.sentences import plain, sentences
from crew.editorial.dictation.holding import held
from crew.text.language import content_roots
from memory.messages import Message
from memory.records import State
from memory.work import Feedback
from tests.fakes.models import asks_for, reading, wishes
from tests.owner import ARTICLE, NOTE


def copying(request):
    return request["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("said", "edited", "kept"),
    [
        ("So it was, you know, a a washer.", "It was a washer.", "It was a washer."),
        (
            "we left on Friday no sorry Saturday it rained",
            "We left on Saturday. It rained.",
            "We left on Saturday. It rained.",
        ),
        ("We left on Friday, no sorry, Saturday.", "We left on Friday.", "We left on Friday, no sorry, Saturday."),
        ("I lost one in a year.", "I lost none.", "I lost one in a year."),
        ("It went up, so eight hundred.", "It went up to eight hundred.", "It went up, so eight hundred."),
        ("It went up to 80.", "It went up 80.", "It went up to 80."),
        ("It is not bad.", "It is bad.", "It is not bad."),
        ("It works, I think, for small teams.", "It works for small teams.", "It works, I think, for small teams."),
        ("It cost twelve grand.", "It cost $12,000.", "It cost twelve grand."),
        ("It was hot in there.", "It was a gentle heat. Happy baking!", "It was hot in there."),
    ],
)
def test_an_edit_is_held_to_what_was_said(said, edited, kept):
    assert held(said, edited) == kept


@given(st.lists(st.sampled_from([*NOTE.split(), "never", "delicious", "240", "not"])).map(" ".join))
def test_no_edit_adds_or_loses_a_word_that_means_something(edited):
    said = NOTE.removeprefix("Um, ").replace("Oh, ", "")
    assert content_roots(held(said, edited)) == content_roots(said)


def test_the_post_is_what_was_said_and_then_the_note_whole(small_model_owner, models):
    models.will(reading(title="Your Bread's New Best Friend"))
    models.otherwise = lambda request: copying(request).replace("Um, for", "For") + " Happy baking!"
    small_model_owner.say(NOTE)
    version, said = (
        small_model_owner.version(),
        NOTE.replace("Um, for", "For").replace("Oh, remind me to buy milk. ", ""),
    )
    assert plain(version.body) == f"{said}\n\nSourdough proved in the fridge for 12 to 16 hours tastes better."
    assert version.title.lower() in said.lower() and not version.findings


@pytest.mark.parametrize(
    ("said", "edited", "written"),
    [
        ("Okay, so, um, I, I kept the, the tin, you know, for years.", None, "I kept the tin for years."),
        ("It fell from fifty to forty, no, thirty.", "It fell to thirty.", "It fell from fifty to thirty."),
        ("It took two visits, three, sorry, three visits.", "It took two visits.", "It took three visits."),
        ("It's one term, it's two classes.", None, "It's one term, it's two classes."),
        ("The roof, hang on, that's the door, the roof leaked.", None, "The roof leaked."),
        ("It was very, very hot, and I like it.", None, "It was very, very hot, and I like it."),
        ("He was stuck for two days, no, three days.", "He was stuck for two days.", "He was stuck for three days."),
        (
            "It made nine thousand a year, uh, no, seven thousand.",
            "It made seven thousand.",
            "It made seven thousand a year.",
        ),
        (
            "I asked for three, uh, four would not do.",
            "I asked for three; four would not do.",
            "I asked for three; four would not do.",
        ),
    ],
)
def test_stumbles_need_no_model_and_a_slip_gives_way_to_its_correction(
    small_model_owner, models, said, edited, written
):
    models.will(reading(queries=["zither"], title="Zither"), *filter(None, [edited]))
    small_model_owner.say(f"/write {said} We moved the whole workshop across the yard to the old dairy in the spring.")
    assert plain(small_model_owner.version().body).startswith(f"{written} We moved")


def test_it_asks_for_more_and_does_not_pad(small_model_owner, models):
    models.will(reading(instructions=["300 words"]), wishes(length="about so many words", words=300))
    models.otherwise = copying
    text = small_model_owner.say(f"{NOTE} About 300 words.").text
    assert "You asked for 300 words, and there is material for 6" in text and "Which flour?" in text


def test_only_a_long_post_has_headings(small_model_owner, models):
    models.will(reading(queries=["zither"]))
    models.otherwise = copying
    small_model_owner.say(" ".join(f"In year {n} the bees left hive {n}, and I built another." for n in range(10, 70)))
    parts = plain(small_model_owner.version().body).split("\n\n")
    assert 1 < sum(part.startswith("## ") for part in parts) < 4 and max(len(part.split()) for part in parts) < 90


def test_a_link_becomes_a_report_that_names_its_source_and_lifts_nothing(small_model_owner, models, site):
    small_model_owner.configure(allowed_hosts=["127.0.0.1"])
    lifted = "The survey counted 412 hives across the county in a single summer of fieldwork."
    url = site.add_article("/bees", "County bees counted", lifted, "Most of the hives stood in private gardens. " * 4)
    models.will(reading("County bees counted", [], instructions=["write a post"]))
    models.otherwise = f"Private gardens had most of the hives. {lifted}"
    small_model_owner.say(f"/write write a post about {url}")
    version = small_model_owner.version()
    assert plain(version.body).startswith("This is from 127.0.0.1.") and f"“{lifted}”" in version.body
    assert version.title != "County bees counted"


def test_an_opening_that_only_names_the_subject_is_kept_as_the_title(small_model_owner, models):
    models.will(reading(queries=["zither"], title="Canal locks"))
    models.otherwise = copying
    small_model_owner.say(
        "/write I want to talk about canal locks. We took the boat through nine in a day, and I steered."
    )
    assert small_model_owner.version().title == "Canal locks" and "canal" not in small_model_owner.version().body
    assert "“I want to talk about canal locks.”, became the title" in small_model_owner.version().note


def test_what_someone_in_the_story_says_is_no_interruption(small_model_owner, models):
    said = "People keep saying, oh please go and buy some milk, and I smile at them."
    models.will(reading(queries=["zither"]))
    models.otherwise = copying
    small_model_owner.say(f"/write {NOTE} {said}")
    assert said in small_model_owner.version().body
    assert not any(b'"interruption"' in r.body and b"smile at them" in r.body for r in models.routine)


@pytest.fixture
def revised(small_model_owner, models):
    """The body after feedback that a small model first takes for a fact to add."""
    models.will(reading(queries=["zither"]))
    models.otherwise = copying
    small_model_owner.say(f"/write {NOTE} The new oven cost me 350 dollars. My sister is getting divorced.")

    def revise(feedback, it_is, *answers, wrong="", right="", where="not said"):
        look = {"it_is": it_is, "wrong": wrong, "right": right, "where": where}
        models.will(asks_for("add my fact", "reword", facts=[feedback]), look, *answers)
        revise.reply = small_model_owner.say(f"/revise #1 {feedback}")
        return plain(small_model_owner.version().body)

    revise.first = plain(small_model_owner.version().body)
    return revise


@pytest.mark.parametrize(
    ("feedback", "wrong", "right", "answers", "old", "new"),
    [
        ("the oven was actually 420 dollars not 350", "350", "420 dollars", [], "350", "420"),
        ("statt 350 waren es 420", "350", "420", [], "350", "420"),
        ("it is spelt Farn", "", "Farn", [], "Fern", "Farn"),
        ("that night was in April", "", "April", [{"wrong_words": "March"}], "March", "April"),
    ],
)
def test_a_correction_replaces_and_adds_nothing(revised, small_model_owner, feedback, wrong, right, answers, old, new):
    assert revised(feedback, "a correction", *answers, wrong=wrong, right=right) == revised.first.replace(old, new)
    assert not small_model_owner.version().problems


def test_what_was_taken_out_comes_back_at_its_place(revised):
    assert "oven cost" not in revised("the new oven that cost dollars must go", "a wish to remove something")
    assert "divorced" not in revised("my sister getting divorced must go", "a wish to remove something")
    body = revised("I do want the oven's cost after all", "a wish to have something back")
    assert body.endswith("The new oven cost me 350 dollars.") and "divorced" not in body


@pytest.mark.parametrize("it_is", ["a wish to remove something", "a wish to have something back"])
def test_feedback_that_points_to_no_sentence_changes_none(revised, it_is):
    body = revised("my sister getting divorced must go", "a wish to remove something")
    assert revised("can it happen Friday?", it_is) == body and "could not tell" in revised.reply.text


def test_a_long_story_on_another_subject_is_a_new_piece(revised, small_model_owner, models):
    models.will(reading(queries=["zither"]))
    small_model_owner.say("The lake froze right across the bay, and we broke a channel with a mallet. " * 6)
    assert (small_model_owner.piece(1).version, small_model_owner.piece(2).version) == (1, 1)


def test_a_dictated_sentence_replaces_the_one_like_it(revised):
    right = "the new oven cost me far too many dollars"
    body = revised(f"that should read {right}", "a correction", right=right)
    assert body == revised.first.replace("350", "far too many")


def test_an_addition_goes_where_it_was_asked_for(revised):
    assert revised("the dough is rye", "new information", where="the end").endswith("divorced. The dough is rye.")


def test_a_correction_that_fits_nowhere_changes_nothing(revised):
    assert revised("the zither is really from Graz", "a correction", right="Graz") == revised.first
    assert "could not tell which words" in revised.reply.text


def test_a_complaint_takes_its_sentence_out_and_is_no_source(revised, small_model_owner):
    unwanted = "My sister is getting divorced."
    body = revised(
        "that last bit should not be in there", "a wish to remove something", {"take_out": unwanted}, where="the end"
    )
    assert body == revised.first.replace(f" {unwanted}", "") and f"~~{unwanted}~~" in revised.reply.text
    assert not any(
        "last bit" in e.text for e in small_model_owner.app.memory.pieces.excerpts(small_model_owner.piece())
    )


def test_a_detail_goes_in_beside_what_it_is_about(revised):
    body = revised("the dough was half rye", "new information")
    assert "went to bed. The dough was half rye. Now" in body


def test_a_rewording_that_loses_what_was_said_is_not_taken(revised):
    assert (
        revised("make it livelier", "a wish about the writing", "Baking is a cherished joy of mine.") == revised.first
    )


def test_the_owner_is_told_of_each_sentence_of_theirs_that_is_left_out(small_model_owner, models):
    story = [f"In year {n} the bees left hive {n}, and I built another." for n in range(10, 20)]
    models.will(reading("Bees", ["zither"], ["40 words"]), wishes(length="about so many words", words=40))
    models.otherwise = copying
    small_model_owner.say(f"/write {' '.join(story)} About 40 words.")
    version = small_model_owner.version()
    assert story[0] in plain(version.body) and "I left out" in version.note
    assert all((sentence in version.note) != (sentence in plain(version.body)) for sentence in story)


def test_of_two_sentences_that_are_to_go_the_one_that_stays_is_named(small_model_owner, models):
    small_model_owner.say("/submit", attached=ARTICLE.replace(" [e1]", ""))
    cut = {"it_is": "a wish to remove something", "wrong": "", "right": ""}
    models.will(asks_for("remove something"), cut)
    shown = small_model_owner.say("/revise lose the two years of baking on Sundays, and March").text
    assert "still in: “One night in March" in shown and "Sundays." not in small_model_owner.version().body


def test_a_replacement_needs_no_quotation_marks(revised, small_model_owner):
    small_model_owner.say("/revise #1 replace new oven with old stove.")
    assert plain(small_model_owner.version().body) == revised.first.replace("new oven", "old stove")


def test_a_change_that_fails_does_not_take_the_others_with_it(revised, small_model_owner, models):
    owner, wish = small_model_owner, "the zither is really from Graz"
    feedback = [Feedback("own title", "Cold dough"), Feedback("words", wish)]
    owner.app.memory.pieces.move(owner.piece(), State.REVISING, feedback=feedback)
    models.will(asks_for("add my fact", facts=[wish]), {"it_is": "a correction", "wrong": "", "right": "Graz"})
    owner.say("/drafts")
    assert owner.version().title == "Cold dough"
    replies = owner.app.memory.conversation.replies_to(owner.piece().cause)
    assert any(reply.text.startswith("One change was not made") for reply in replies)


def test_a_confidence_after_a_draft_cuts_nothing_and_is_off_the_record(revised, small_model_owner, models):
    owner = small_model_owner
    models.otherwise = lambda request: '{"label": "revise"}'
    reply = owner.say(
        "Keep this to yourself, it is off the record, but the sentence on Ida is wrong: she failed her exam."
    )
    assert "off the record" in reply.text and owner.piece().version == 1
    assert owner.app.memory.conversation.message(reply.cause).off_the_record


def test_another_time_for_a_scheduled_post_is_a_move(revised, small_model_owner, models):
    small_model_owner.say("approve for tomorrow at 9")
    due = small_model_owner.app.memory.releases.in_state("approved")[0].due_at
    models.will({"message_is": "edit or chat"}, {"when": "in 5 days"})
    assert "Move #1" in small_model_owner.say("rewrite the draft, make it shorter, no, in 5 days").text
    small_model_owner.say("yes")
    assert small_model_owner.app.memory.releases.in_state("approved")[0].due_at > due + 3 * 86_400


def test_a_title_goes_with_the_sentence_that_it_came_from(revised, small_model_owner):
    small_model_owner.say('change the title to "My sister is getting divorced"')
    revised("my sister getting divorced must go", "a wish to remove something")
    assert "divorced" not in small_model_owner.version().title


def test_a_corrected_sentence_is_its_own_source(revised, small_model_owner):
    revised("it is married, not divorced", "a correction", wrong="divorced", right="married")
    sources = small_model_owner.app.memory.pieces.excerpts(small_model_owner.piece())
    assert "My sister is getting married." in [excerpt.text for excerpt in sources if excerpt.is_owners]


def test_a_bare_word_that_something_is_private_takes_the_sentences_that_it_means(small_model_owner, models):
    models.will(reading(queries=["zither"]))
    models.otherwise = copying
    private = "This next bit is off the record. The zebra was the mayor's. It was very drunk."
    small_model_owner.say(f"/write {NOTE} {private} Anyway, the bread was good that week.")
    body = small_model_owner.version().body
    assert "zebra" not in body and "drunk" not in body and "bread was good" in body and "Fern Hill" in body


def test_what_was_left_out_can_be_put_back_at_its_place(revised, small_model_owner):
    piece, aside = small_model_owner.piece(), "Martin carried the old oven upstairs."
    said = piece.said.replace("My sister", f"{aside} My sister")
    small_model_owner.app.memory.pieces.annotate(piece, said=said, brief=replace(piece.brief, asides=[aside]))
    body = revised("put back how Martin carried the oven", "a wish to have something back")
    assert body == revised.first.replace("My sister", f"{aside} My sister")
    assert not small_model_owner.version().problems


def test_a_sentence_is_not_added_twice(revised):
    assert revised("takeout, my sister is getting divorced", "new information") == revised.first


def test_feedback_that_came_meanwhile_outlasts_a_change_that_fails(owner, models):
    def answer_and_be_overtaken(request):
        piece = owner.piece()
        owner.app.memory.pieces.annotate(piece, feedback=[*piece.feedback, Feedback("own title", "Rye")])
        return {"wrong_words": "zither"}

    owner.draft()
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    look = {"it_is": "a correction", "wrong": "", "right": "Graz"}
    models.will(asks_for("add my fact", facts=["the fridge is from Graz"]), look, answer_and_be_overtaken)
    owner.say("/revise #1 the fridge is from Graz")
    assert owner.version().title == "Rye"


def test_a_question_without_its_mark_changes_no_draft(revised, small_model_owner, models):
    models.otherwise = lambda request: '{"label": "talk"}' if "label" in str(request.get("response_format")) else "No."
    small_model_owner.say("did the sentence on the new oven get cut from the draft")
    assert small_model_owner.piece().version == 1


def test_words_to_replace_lead_to_the_draft_that_has_them(revised, small_model_owner):
    small_model_owner.say("/submit", attached="# Other\n\nAbout the weather.")
    small_model_owner.say("change dollars to euros")
    assert plain(small_model_owner.version().body) == revised.first.replace("dollars", "euros")


def test_each_spoken_edit_is_made_and_the_rest_is_not_pasted_in(revised, small_model_owner):
    said = (
        "That is wrong. Change new oven to stove. And where it says sister, it should say aunt, and call it cold dough."
    )
    *told, _ = small_model_owner.replies(f"/revise #1 {said}")
    version = small_model_owner.version()
    assert plain(version.body) == revised.first.replace("new oven", "stove").replace("sister", "aunt")
    assert version.title == "Cold dough" and "I took “That is wrong.” for no change" in told[-1].text


def test_a_sentence_of_a_paragraph_is_not_the_paragraph():
    said = "remove the last sentence of the first paragraph"
    assert DropPart(unit="paragraph", number=1).put_right(said) == Revise(feedback=said)


def test_a_correction_does_not_double_the_words_before_it(revised):
    body = revised("it should say the new stove, not oven", "a correction", wrong="oven", right="new stove")
    assert "The new stove cost" in body


def test_a_wish_to_add_takes_nothing_out(revised):
    assert "divorced" in revised("add that my sister has a dog", "a wish to remove something", where="the end")


def test_an_opening_that_tells_something_stays_in_the_text(small_model_owner, models):
    models.will(reading(queries=["zither"], title="Pianos go out of tune in autumn"))
    models.otherwise = copying
    small_model_owner.say("/write Pianos go out of tune in autumn. It is nearly always the heating, and never the cat.")
    assert small_model_owner.version().body.startswith("Pianos go out of tune")


def test_another_figure_for_what_the_draft_tells_takes_the_place_of_the_first(revised):
    assert revised("The oven cost 420 dollars.", "new information") == revised.first.replace("350", "420")
    body = revised("The tins cost 30 dollars.", "new information")
    assert "420 dollars" in body and "30 dollars" in body


def test_a_title_ends_where_the_next_request_begins(revised, small_model_owner, models):
    cut = {"it_is": "a wish to remove something", "wrong": "", "right": ""}
    models.will(asks_for("remove something"), cut)
    small_model_owner.say("/revise #1 Call it Cold Bread and get rid of the sister getting divorced.")
    assert small_model_owner.version().title == "Cold Bread" and "divorced" not in small_model_owner.version().body


def test_a_second_word_that_something_is_private_still_points_ahead(small_model_owner, models):
    models.will(reading(queries=["zither"]))
    models.otherwise = copying
    private = "Between you and me. And this is off the record. The zebra was the mayor's."
    small_model_owner.say(f"/write {NOTE} {private} Anyway, the bread was good that week.")
    assert "zebra" not in small_model_owner.version().body and "bread was good" in small_model_owner.version().body


def test_a_cut_before_an_exact_edit_is_made_too(revised, small_model_owner, models):
    models.will(asks_for("remove something"), {"it_is": "a wish to remove something", "wrong": "", "right": ""})
    small_model_owner.say("/revise #1 Drop the sister getting divorced, replace oven with stove.")
    assert "divorced" not in (body := small_model_owner.version().body) and "stove" in body


def test_a_correction_and_a_cut_each_go_to_their_own_place(revised, small_model_owner, models):
    models.will(asks_for("add my fact"), {"it_is": "a correction", "wrong": "350", "right": "420"})
    models.will(asks_for("remove something"), {"it_is": "a wish to remove something", "wrong": "", "right": ""})
    small_model_owner.say("/revise #1 It cost 420, not 350, and take out the sister getting divorced.")
    assert "divorced" not in (body := small_model_owner.version().body) and "420 dollars" in body


def test_a_title_that_the_owner_chose_outlasts_a_cut(revised, small_model_owner):
    small_model_owner.say('change the title to "A sister and an oven"')
    assert "sister" not in revised("take out my sister getting divorced", "a wish to remove something")
    assert small_model_owner.version().title == "A sister and an oven"


def test_a_title_is_not_taken_with_the_words_that_name_its_piece():
    said = "changed the title of the roof one back to Slates in May."
    assert SetTitle(title="Roof one back to Slates in May").put_right(said).title == "Slates in May"


def test_a_word_in_place_of_a_name_is_not_doubled(revised, small_model_owner):
    small_model_owner.say('replace "My sister" with "My sister Ines"')
    assert revised("not Ines, just say my sister", "a correction", wrong="Ines", right="my sister") == revised.first


def test_feedback_on_a_scheduled_post_holds_it_and_asks_about_the_same_time(revised, small_model_owner, models):
    small_model_owner.say("approve for 2099-03-04 at 9")
    models.otherwise = lambda request: (
        {"label": "revise"} if "label" in str(request) else {"message_is": "edit or chat"}
    )
    *before, asked = small_model_owner.replies("change dollars to euros")
    assert not any("still goes out" in reply.text for reply in before)
    assert "euros" in small_model_owner.version().body and "4 March 2099, 09:00" in asked.text
    assert asked.kind == "question" and not small_model_owner.app.memory.releases.in_state("approved")


@pytest.mark.parametrize(("named", "title"), [("why maps lie", "why maps lie"), ("Cartography", "idea for later")])
def test_a_kept_idea_is_listed_by_the_owners_words_for_it(small_model_owner, models, named, title):
    models.otherwise = lambda request: {"label": "keep_idea"} if '"label"' in json.dumps(request) else {"idea": named}
    small_model_owner.say("idea for later, not now: why maps lie")
    assert small_model_owner.piece().title.startswith(title) and small_model_owner.piece().state == State.PARKED


def test_a_word_to_replace_is_found_by_its_sound(revised, small_model_owner):
    small_model_owner.say("/revise #1 Replace Dollers with euros.")
    assert plain(small_model_owner.version().body) == revised.first.replace("dollars", "euros")


def test_a_cut_is_made_after_chatter_and_beside_a_title(revised, small_model_owner, models):
    models.will(asks_for("remove something"), {"it_is": "a wish to remove something", "wrong": "", "right": ""})
    small_model_owner.say("/revise #1 No good, take out the sister getting divorced, and call it Rye.")
    assert "divorced" not in small_model_owner.version().body and small_model_owner.version().title == "Rye"


def test_a_wish_after_a_cut_is_not_dropped(revised, small_model_owner, models):
    models.will(asks_for("remove something"), {"it_is": "a wish to remove something", "wrong": "", "right": ""})
    models.will(asks_for("add my fact"), {"it_is": "a correction", "wrong": "", "right": "420"}, {"wrong_words": "350"})
    small_model_owner.say("/revise #1 Get rid of the sister getting divorced, and the new oven should be 420.")
    assert "divorced" not in (body := small_model_owner.version().body) and "420 dollars" in body


def test_a_confidence_that_is_to_be_remembered_is_watched_for(small_model_owner, models):
    def answer(request):
        wanted = json.dumps(request.get("response_format"))
        return {"label": "remember"} if '"label"' in wanted else {"keep_out_of_the_post": True}

    models.otherwise = answer
    small_model_owner.say("Remember that my neighbour Ida is poorly, but it is off the record, never put it in a post.")
    assert "Not for posts: Remember that my neighbour Ida" in small_model_owner.read("data/facts.md")


def test_a_word_can_go_without_its_sentence(revised, small_model_owner):
    small_model_owner.say("/revise #1 Remove the word dollars.")
    assert plain(small_model_owner.version().body) == revised.first.replace(" dollars", "")


def test_a_word_is_replaced_that_only_the_title_has(revised, small_model_owner):
    small_model_owner.say("/revise #1 Call it Home first.")
    small_model_owner.say("/revise #1 Replace home with hum.")
    assert small_model_owner.version().title == "Hum first"


def test_going_back_passes_a_version_that_changed_nothing(revised, small_model_owner):
    small_model_owner.say('replace "dollars" with "euros"')
    small_model_owner.say("/revise #1 Replace euros with euros.")
    assert small_model_owner.piece().version == 3
    small_model_owner.say("go back")
    assert plain(small_model_owner.version().body) == revised.first


def test_a_word_that_only_opened_the_note_is_no_title(small_model_owner, models):
    models.will(reading(title="Right", queries=["sourdough"]))
    models.otherwise = copying
    small_model_owner.say(f"Right. {NOTE} It came out right.")
    assert small_model_owner.version().title != "Right"


def test_another_time_in_answer_to_a_move_is_asked_about(revised, small_model_owner, models):
    owner = small_model_owner
    owner.say("approve for tomorrow at 9")
    models.will({"message_is": "edit or chat"}, {"when": "in 5 days"})
    owner.say("rewrite the draft, make it shorter, no, in 5 days")
    models.otherwise = lambda request: {"label": "no"} if '"label"' in json.dumps(request) else {"when": "Monday at 8"}
    assert "Move #1" in owner.say("No, no, Monday.").text


def test_what_was_wrongly_taken_for_a_confidence_can_be_asked_back(small_model_owner, models):
    owner, story, secret = small_model_owner, "Her leg shook on the clutch.", "Her name is Sarah and she is ill."
    models.will(reading())
    models.otherwise = copying
    owner.say(NOTE)
    asides = [story, secret]
    owner.app.memory.pieces.annotate(
        owner.piece(), brief=replace(owner.piece().brief, asides=asides, off_the_record=asides)
    )

    models.will(*[{"it_is": "a wish to have something back", "wrong": "", "right": ""}] * 2)
    models.otherwise = {"label": "revise"}
    wish = "Rewrite the draft with the part where her leg shook on the clutch."
    told = owner.say(f"{wish} Keep her name Sarah to yourself, that is secret and off the record.").text
    assert story in plain(owner.version().body) and "Sarah" not in told, told


@pytest.mark.parametrize("asks_for", ["the status of a post", "opinion or chat"])
def test_how_a_post_stands_is_told_by_code(revised, small_model_owner, models, asks_for):
    models.will({"asks_for": asks_for})
    models.otherwise = lie = "It is still scheduled."
    told = small_model_owner.say("hmm, I keep wondering about it").text
    assert "neither published nor scheduled" in told and (lie in told) == (asks_for == "opinion or chat")


def test_a_piece_that_is_called_by_its_number_is_the_one_changed(small_model_owner):
    owner = small_model_owner
    owner.say("/submit", attached="# Tulips\n\nThey cost six pounds.")
    owner.say("approve")
    owner.say("/submit", attached="# Roses\n\nThey last six days.")
    owner.say("Fix post number one. Replace six with seven.")
    assert "seven pounds" in owner.version(1).body and owner.piece(2).version == 1


def test_a_small_model_offers_no_angles_with_nothing_read(small_model_owner, models):
    small_model_owner.configure(angles="auto")
    models.will(reading(queries=["zq"]))
    models.otherwise = copying
    told = small_model_owner.say(
        "/write Book me six months ahead for weddings. I match every ribbon to a photo of your dress."
    )
    assert told.kind == "draft"


def test_a_cut_takes_out_one_sentence_though_the_model_calls_it_a_shortening_too(revised, small_model_owner, models):
    models.will(
        asks_for("shorten", "remove something"), {"it_is": "a wish to remove something", "wrong": "", "right": ""}
    )
    small_model_owner.say("/revise #1 my sister getting divorced must go")
    was, now = (sentences(text) for text in (revised.first, small_model_owner.version().body))
    assert len(now) == len(was) - 1


def test_what_is_said_of_a_kept_idea_starts_it_and_changes_no_other_draft(revised, small_model_owner, models):
    owner = small_model_owner
    owner.say("/idea why old dogs need shorter walks")
    owner.say("/show 1")
    owner.app.accept(Message("terminal", "Rewrite that old dogs idea, shorter. Bruno manages twenty minutes."))
    owner.app.team.coordinator.answer_next("terminal")
    assert owner.piece(2).state == State.BRIEFING and "Bruno" in owner.piece(2).said
    assert owner.piece().state == State.WAITING


def test_a_confidence_that_names_no_post_stops_none(revised, small_model_owner, models):
    owner = small_model_owner
    owner.say("approve in 2 weeks")
    models.otherwise = {"message_is": "do not publish"}
    told = owner.say(
        "Keep this to yourself, it is off the record, but the sentence on Ida is wrong: she failed her exam."
    )
    assert owner.piece().state == State.RELEASING and owner.app.memory.conversation.message(told.cause).off_the_record


def test_a_move_with_nothing_scheduled_proposes_a_time(revised, small_model_owner, models):
    models.will({"when": "Saturday at 10"})
    assert "Publish #1" in small_model_owner.say("reschedule the post, push it to Saturday at 10 instead").text


@pytest.mark.parametrize("story", ["", NOTE])
def test_a_confidence_gives_no_piece_its_title_or_its_searches(small_model_owner, models, story):
    owner = small_model_owner
    models.will(reading(title="Ida's key under the pot", queries=["key pot"]))
    models.otherwise = copying
    owner.say(f"/write Off the record, and keep this to yourself, Ida leaves her key under the pot. {story}")
    assert "key" not in f"{owner.piece().title} {owner.app.memory.store.rows('SELECT action FROM trace')}"
    assert owner.piece().state == (State.WAITING if story else State.CANCELLED)


def test_a_wish_to_go_back_after_a_rejection_brings_the_draft_back(revised, small_model_owner):
    small_model_owner.say("reject")
    small_model_owner.say("oh no, undo that, go back to how it was before")
    assert small_model_owner.piece().state == State.WAITING


def test_what_follows_a_rule_is_not_dropped_without_a_word(small_model_owner, models):
    models.otherwise = {"kind": "rule", "quote": "never use exclamation marks"}
    told = small_model_owner.replies("From now on never use exclamation marks in any post, winter tyres grip")
    assert "winter tyres grip”" in told[0].text and "exclamation" in small_model_owner.read("data/persona.md")


def test_talk_of_a_published_post_offers_to_publish_no_other(small_model_owner, models):
    owner = small_model_owner
    owner.say("/submit", attached="# Worn chain\n\nThe checker costs eight pounds.")
    owner.say("approve")
    owner.say("/submit", attached="# Soft tyres\n\nPump them up.")
    owner.app.accept(Message("terminal", "the chain post is published, live on the blog"))
    models.otherwise = {"when": "now"}
    owner.app.team.coordinator.answer_next("terminal")
    assert not any("Publish #2" in text for text in (r.text for r in owner.app.memory.conversation.news_after(0)))
