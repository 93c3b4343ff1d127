"""What a large model is given, and what is done with its answer."""

import json

import pytest

from crew.text.language import words
from tests.fakes.loopback import Response
from tests.fakes.models import asks_for, calls, calls_all, kinds, reading
from tests.owner import ARTICLE, BREAD_NOTE, NOTE

REVENUE = (
    "---\ndate: 2026-03-01\n---\n# Takings\n\n## Spring\n\nWe took 4,100 pounds.\n\n## Autumn\n\nWe took 5,200 pounds."
)
OLD_POST = "---\ntitle: The shed\ndate: 2019-05-06\n---\n\n" + "The shed leans, and at the end of the day so do I. " * 8


def test_the_researcher_finds_the_note_that_the_owner_names_and_the_writer_gets_it_whole(owner, models):
    owner.write("notes/Takings.md", REVENUE)
    models.research = [calls("search_notes", query="spring pounds"), "Takings"]
    owner.draft(note=f"{NOTE} Pull the numbers from my money note.")
    assert all(part in models.prompt() for part in ("Spring:", "5,200", "Takings", "2026-03-01"))


def test_feedback_can_send_it_back_to_research(owner, models):
    owner.draft()
    owner.write("notes/Takings.md", REVENUE)
    models.research = [calls("search_notes", query="takings"), "Takings"]
    owner.ask("add what we took", "revise", f"{ARTICLE} We took 5,200 pounds.", look_up="takings")
    assert "5,200" in owner.version().body and not owner.version().findings


def test_what_is_sent_with_feedback_becomes_a_source(owner, models):
    owner.draft()
    models.will(f"{ARTICLE} We took 5,200 pounds.")
    owner.say("/revise #1 add this at the end", attached="We took 5,200 pounds at the market.")
    assert "at the market" in models.prompt()
    assert "5,200" in owner.version().body and not owner.version().findings


def correct_the_hours(owner, article):
    owner.draft()
    feedback = "it is 12 to 18 hours"
    owner.models.will(calls("revise", feedback=feedback), asks_for("reword", facts=[feedback]), article)
    return " ".join(reply.text for reply in owner.replies(feedback))


def test_a_draft_that_does_not_use_a_corrected_figure_says_nothing_of_it(owner):
    correct_the_hours(owner, ARTICLE.replace("16", "18"))
    article = ARTICLE.replace("Dough proved in the fridge for 12 to 16 hours tastes better.", "I went to bed.")
    assert "corrected in" not in owner.draft(article, f"{NOTE} It keeps well.").text


def test_a_corrected_figure_does_not_come_back_from_its_note(owner, models):
    assert "Bread.md` says 16" in correct_the_hours(owner, ARTICLE.replace("16", "18"))
    shown = owner.draft(ARTICLE.replace("16", "18"), f"{NOTE} It keeps well.")
    assert "12 to 18 hours" in models.prompt() and "12 to 16 hours" not in models.prompt()
    assert "corrected in #1" in shown.text and not owner.version(2).findings
    assert "16" in owner.read("notes/Bread.md")


def test_a_correction_lapses_once_the_note_is_edited(owner, models):
    correct_the_hours(owner, ARTICLE.replace("16", "18"))
    owner.write("notes/Bread.md", BREAD_NOTE.replace("12 to", "14 to"))
    shown = owner.draft(ARTICLE.replace("12 to", "14 to"), f"{NOTE} It keeps well.")
    assert "14 to 16 hours" in models.prompt() and "corrected in" not in shown.text


def test_a_figure_that_changed_with_its_sentence_is_only_pointed_out(owner, models):
    correct_the_hours(owner, ARTICLE.replace("for 12 to 16 hours tastes", "for 12 to 18 hours now tastes even"))
    shown = owner.draft(note=f"{NOTE} It keeps well.")
    assert "12 to 16 hours" in models.prompt() and "Check that figure" in shown.text


def test_what_is_off_the_record_reaches_no_later_chat_search_or_reading(owner, models):
    secret = "Between us, the zebra is\ngetting the sack."
    models.will(reading(kinds=["content", "content", "aside", "content", "off the record"]), ARTICLE)
    assert "Left out as off the record: “Between us, the zebra" in owner.say(f"{NOTE} {secret}").text
    models.received.clear()
    models.will(calls("read_piece", piece=1), calls("recall", query="who gets the sack on Sundays"), "Nobody.")
    owner.say("@coordinator what did I tell you?")
    sent = str(models.received)
    assert "First said" in sent and "(off the record)" in sent and "zebra" not in sent


def test_a_piece_is_written_from_what_was_said_in_an_older_chat(owner, models):
    models.will("I see.")
    owner.say(f"@coordinator {NOTE}")
    owner.say("/new")
    made_up = calls("start_piece", recalled=["I have never baked"])
    models.will(made_up, calls("start_piece", recalled=["I only baked on Sundays"]), reading(), ARTICLE)
    assert owner.say("@coordinator make a post of what I once told you").kind == "draft"
    assert NOTE in owner.piece().said and "buy milk" not in models.prompt()
    assert len(owner.app.memory.pieces.listing()) == 1


def test_the_research_for_a_piece_does_not_search_the_chat(owner, models):
    models.will("I see.")
    owner.say("@coordinator between us, the zebra gets the sack for that sourdough")
    owner.say("/new")
    models.research = [calls("search_notes", query="sourdough sack"), "None"]
    models.received.clear()
    owner.draft()
    assert "zebra" not in models.everything_shown()


def test_no_angle_hides_a_source_that_the_owner_named(owner, models):
    owner.configure(angles="always")
    owner.write("notes/Takings.md", REVENUE)
    models.research = [calls("search_notes", query="takings"), "Takings"]
    models.will(reading(), {"angles": [{"headline": "Slow", "outline": [], "sources": [2]}]}, ARTICLE)
    owner.say(NOTE)
    owner.say("1")
    assert "5,200" in models.prompt() and "12 to 16" in models.prompt()


def test_the_writer_sees_real_posts_and_the_editor_the_phrases_that_they_lack(owner, models):
    owner.write("site/content/posts/shed.md", OLD_POST)
    owner.draft(f"{ARTICLE} At the end of the day it is a game-changer.")
    assert '<sample title=\\"The shed' in models.prompt()
    [editors] = [request.body.decode() for request in models.routine if b'"grade"' in request.body]
    assert "never used: game-changer." in editors


def test_a_style_is_learned_from_the_archive_and_has_no_average(owner, models):
    owner.write("site/content/posts/shed.md", OLD_POST)
    owner.ask("learn how I write", "learn_style", {"traits": ["Be dry"]})
    owner.say("yes")
    assert "shed leans" in models.prompt() and owner.read("voice/style.md").count("\n- ") == 1


def test_the_writer_can_speak_beside_the_draft(owner):
    reply = owner.draft(f"{ARTICLE}\n\nNote to the owner: I lacked the flour. Which is it?")
    assert "**From the writer:** I lacked the flour." in reply.text and "flour" not in owner.version().body


def test_a_revision_changes_only_the_paragraphs_that_it_names(owner):
    before = owner.draft(f"{ARTICLE}\n\n```\na\n\nb\n```\n\nThe end.") and owner.version().body
    owner.ask("a warmer end", "revise", '<p n="8">Do try it.\n\nGo on.</p>')
    assert owner.version().body == before.replace("The end.", "Do try it.\n\nGo on.")


def test_options_change_nothing_until_one_is_picked(owner):
    owner.draft()
    options = {"paragraph": 2, "options": ["I only baked on Sundays.", "Some 73% of bakers agree."]}
    assert "**2.** Some 73%" in owner.ask("two other openings", "offer_options", options).text
    assert owner.piece().version == 1
    owner.say("2")
    assert "For two years" not in owner.version().body and "73%" in owner.version().problems[0].reason


def test_the_draft_streams_as_it_is_written(owner, monkeypatch):
    monkeypatch.setattr("crew.editorial.pipeline.LOOK_SECONDS", 0)
    shown = []
    owner.app.progress.watchers.append(lambda chat, doing: shown.append(doing))
    owner.draft()
    assert any("only baked on Sundays. One night" in doing and "15 minutes" not in doing for doing in shown)


def test_an_interview_asks_one_question_at_a_time_and_writes_when_told(owner, models):
    assert owner.ask("ask me about bread", "start_interview", "When did you bake? And why?").text.startswith(
        "When did you bake?\n"
    )
    assert owner.ask(NOTE, "add_material", "What changed?").text == "What changed?"
    models.will(reading(instructions=["ask me"]), ARTICLE)
    assert owner.say("write it").kind == "draft"
    assert "- When did you bake?" in models.prompt() and "Fern Hill" in models.prompt()


def test_an_idea_is_kept_with_its_material_found_and_picked_up(owner, models):
    assert "remind you" in owner.ask(f"for later: {NOTE}", "keep_idea", until="2099-02-01T09:00").text
    owner.say("/idea night trains")
    assert owner.say("/ideas sourdough").text.count("#1") == 1 and "trains" not in owner.say("/ideas sourdough").text
    models.will(reading(), ARTICLE)
    assert owner.say("/retry #1").kind == "draft"
    owner.say("/park 1")
    assert "no open drafts" in owner.say("/drafts").text and owner.say("/retry #1").version == 1


def test_ideas_are_pitched_from_notes_that_the_blog_has_not_covered(owner, models):
    owner.write("site/content/posts/shed.md", OLD_POST)
    owner.write("notes/Shed.md", "The shed leans.")
    owner.write("notes/Diary.md", "#private Zqsecret")
    asked = owner.ask("what could I write?", "pitch_from_notes", {"pitches": [{"note": 1, "idea": "Slow dough"}]})
    assert "from your note “Bread”" in asked.text and "leans" not in models.prompt() and "Zq" not in models.prompt()
    models.will(
        reading(queries=["zither"]), "# Slow\n\nSourdough proved in the fridge for 12 to 16 hours tastes better."
    )
    assert "notes/Bread.md" in owner.say("1").text


def test_a_change_that_recurs_in_what_was_published_is_proposed_as_a_rule_once(owner, models):
    for number in (1, 2):
        owner.draft(
            ARTICLE.replace("Cold dough", f"Cold dough {'!' * number}") + " Enjoy!", f"{NOTE} {'So. ' * number}"
        )
        owner.say('replace "Hill. Enjoy!" with "Hill."')
        owner.say("approve")
    habit = {"change": "Cuts the sign-off", "pieces": [1, 2], "rule": "End without a sign-off"}
    models.otherwise = lambda request: habit if "pieces" in json.dumps(request["output_config"]) else {"kinds": []}
    for _ in range(2):
        owner.app.team.schedule.run_now("nightly-persona")
    [proposal] = [text for text in owner.notices() if "sign-off" in text]
    assert "#1, #2" in proposal and "sign-off" not in owner.read("data/persona.md")


def test_the_pitcher_knows_of_drafts_that_are_waiting_or_parked(owner, models):
    owner.draft()
    owner.say("/park 1")
    owner.ask("what could I write?", "pitch_from_notes", {"pitches": []})
    assert owner.piece().title in models.prompt()


def test_what_someone_else_says_in_confidence_reaches_no_writer(owner, models):
    secret = "Do not quote me, but the zebra cooked the books."
    models.will(reading(), {"never_to_be_published": [secret]}, ARTICLE)
    shown = owner.say(NOTE, forwarded=f"Cold dough rises slowly. {secret}")
    assert "rises slowly" in models.prompt() and "zebra" not in models.prompt()
    assert f"off the record: “{secret}”" in shown.text


def test_a_confidence_in_feedback_reaches_neither_the_writer_nor_a_later_chat(owner, models):
    owner.draft()
    secret = "between us, the zebra is ill"
    models.will(calls("revise"), asks_for("reword", confidences=[secret]), ARTICLE.replace("only", "just"), "Hello.")
    models.routine.clear()
    assert any(secret in reply.text for reply in owner.replies(f"make it warmer ({secret})"))
    assert "warmer" in models.prompt() and "zebra" not in models.prompt() + str(models.routine)
    owner.say("@coordinator hello")
    assert "warmer" in models.prompt() and "zebra" not in models.prompt()


def test_a_confidence_that_the_night_finds_leaves_the_history(owner, models):
    models.will("A zebra, well.", kinds("off the record"), "Hello.")
    owner.say("@coordinator Strictly between us, the zebra is ill.")
    owner.app.team.schedule.run_now("nightly-memory")
    owner.say("@coordinator hello")
    assert "zebra" not in models.prompt() and not owner.app.team.knowledge.facts()


def test_a_secret_is_cut_out_of_dictation_wherever_that_was_split(owner, models):
    secret = "oh and between you and me the zebra is getting the sack"
    story = " ".join(words(NOTE.lower()))
    models.will(reading(kinds=["content"] * 9, secrets_within=[secret]), ARTICLE)
    owner.say(f"/write {' '.join(story.split()[:20])} {secret} {story}")
    assert "fern hill" in models.prompt() and not any(word in models.prompt() for word in ("zebra", "between you"))


def test_a_post_is_made_from_another_piece_and_from_more_research(owner, models):
    owner.draft()
    owner.write("notes/Takings.md", REVENUE)
    models.research = [calls("search_notes", query="takings"), "Takings"]
    owner.ask("make a longer one of that, with the takings", "start_piece", reading(), ARTICLE, from_piece=1)
    assert all(part in models.prompt() for part in ("<made_from", "Fern Hill", "5,200"))


def test_an_answer_from_the_notes_has_the_owners_correction(owner, models):
    correct_the_hours(owner, ARTICLE.replace("16", "18"))
    models.will("Sourdough proved in the fridge for 12 to 18 hours tastes better.")
    answer = owner.say("@research how long does sourdough prove in the fridge?").text
    assert "12 to 18 hours tastes better. [1]" in answer and "corrected in #1" in answer


@pytest.mark.parametrize("lookup", [calls("read_note", place="notes/Bread.md"), calls("list_notes")])
def test_a_note_that_is_read_whole_or_listed_has_its_correction_too(owner, models, lookup):
    correct_the_hours(owner, ARTICLE.replace("16", "18"))
    owner.say("/new")
    models.will(lookup, "There it is.")
    owner.say("@research what is in my notes?")
    assert "12 to 18 hours" in models.prompt() and "12 to 16 hours" not in models.prompt()


def test_what_is_off_the_record_is_not_read_again_when_more_is_added(owner, models):
    models.will(reading(kinds=["content", "content", "aside", "content", "off the record"]), Response("No.", 400))
    owner.say(f"{NOTE} Between us, the zebra is getting the sack.")
    models.received.clear()
    shown = owner.ask("We also bake rolls.", "add_material", reading(), ARTICLE, piece=1)
    assert "zebra" not in str(models.received) and "off the record: “Between us, the zebra" in shown.text


def test_more_for_a_kept_idea_is_kept_with_it(owner):
    owner.say("/idea Old lamps")
    assert "to the idea #1" in owner.ask("for the lamps one: toothpaste polishes them", "add_material", piece=1).text
    assert owner.piece().state == "parked" and "toothpaste" in owner.piece().said


@pytest.mark.parametrize("how", ["forgotten", "private fact"])
def test_what_was_cut_to_keep_a_secret_is_not_read_again_overnight(owner, models, how):
    secret = "The miller owes the bank a fortune."
    for number in (1, 2, 3):
        ending = secret if number == 1 else "Enjoy!"
        owner.draft(
            ARTICLE.replace("Cold dough", f"Cold dough {'!' * number}") + f" {ending}",
            f"{NOTE} {ending}{' So.' * number}",
        )
        owner.say(f'replace "Hill. {ending}" with "Hill."')
        owner.say("approve")
    if how == "forgotten":
        owner.ask("wipe his debts", "forget", about="the debts of that neighbour", telltales=["miller"])
        assert "earlier versions" in owner.app.memory.conversation.latest(1)[0].words.text
        owner.say("yes")
        models.will(calls("read_piece", piece=1, version=1), "I cannot see it.")
        assert "no model reads it" in owner.say("what did the first one say at first?").text
        assert "miller" not in models.prompt()
    else:
        owner.write("data/facts.md", "- Not for posts: the miller is in debt to the bank\n")
    models.received.clear()
    habit = {"change": "", "pieces": [], "rule": ""}
    models.otherwise = lambda request: habit if "pieces" in json.dumps(request["output_config"]) else {"kinds": []}
    owner.app.team.schedule.run_now("nightly-persona")
    [compared] = [request for request in map(str, models.requests) if "became" in request]
    assert "Enjoy" in compared and "miller" not in compared


def test_a_kept_idea_can_be_put_off(owner):
    owner.say("/idea night trains")
    assert "I will remind you" in owner.say("/park 1 until in 3 weeks").text
    assert len(owner.app.memory.runs.reminders()) == 1 and owner.piece().state == "parked"
    owner.models.otherwise = reading()
    owner.say("/retry 1")
    assert not owner.app.memory.runs.reminders()


def test_a_private_fact_beside_a_kept_idea_is_not_read_with_it(owner, models):
    secret = "Never for print: I am being treated at the clinic."
    models.will(calls_all(calls("keep_idea"), calls("remember", quote=secret, kind="fact", is_private=True)))
    owner.say(f"@coordinator {NOTE} {secret}")
    models.received.clear()
    models.will(reading(), ARTICLE)
    assert owner.say("/retry 1").kind == "draft" and "clinic" not in str(models.requests)


def test_a_confidence_beside_a_request_is_found_overnight(owner, models):
    owner.draft()
    secret = "It is only because the miller doubled his price out of spite."
    owner.ask(f"Tag it with flour. {secret}", "set_post_details", tags=["flour"])
    models.otherwise = lambda request: {
        "kinds": [{"sentence": 1, "kind": "off the record"}] if "miller" in str(request["messages"][-1]) else []
    }
    owner.app.team.schedule.run_now("nightly-memory")
    models.will("Hello.")
    owner.say("how are things?")
    assert "Tag it with flour" in models.prompt() and "miller" not in models.prompt()
