"""A large model says what each sentence is. What follows from that is for code to decide."""

import re

import pytest

from crew.checking.figures import figures, given_figures
from crew.checking.sentences import sentences
from tests.fakes.loopback import Response
from tests.fakes.models import asks_for, calls, corrections, reading, rules
from tests.owner import ARTICLE, NOTE

INVENTED = "Some 73% of bakers agree."
DISASTER = "The London Whale was a spreadsheet error too."


def drafted(owner, sentence, ruling, *then, note=NOTE, brief=None):
    owner.models.judge = ruling
    owner.models.will(brief or reading(), f"{ARTICLE} {sentence}", *then)
    return owner.say(note)


def twice(sentence):
    """A writer that cannot mend it."""
    return corrections(sentence), corrections(sentence)


def test_a_joke_keeps_its_name_and_its_turn_of_phrase_and_is_cited_to_nothing(owner):
    joke = "The fridge is no Chateau Margaux, as I have told the dough a hundred times."
    reply = drafted(owner, joke, rules("Chateau", "none"))
    assert owner.version().body.endswith(joke) and not owner.version().findings
    assert "1 with no claim" in reply.text and owner.version().kind_of(joke) == "none"


@pytest.mark.parametrize(
    ("figure", "backing", "is_cleared"),
    [
        ("156 loaves a year", {"arithmetic": "3 * 52"}, True),
        ("312 loaves", {"arithmetic": "2 * 52 * 3"}, True),
        ("-156 loaves", {"arithmetic": "-(3 * 52)"}, True),
        ("312 loaves", {"arithmetic": "3 * 52"}, False),
        ("312 loaves", {"arithmetic": "300 + 12"}, False),
        ("312 loaves", {"arithmetic": "312"}, False),
        ("312 loaves", {"arithmetic": "__import__('os').getpid() / 0"}, False),
        ("312 loaves", {"quote": "we get 312 loaves"}, False),
        ("312 loaves", {"quote": "three loaves a week"}, False),
        ("312 loaves", {}, False),
    ],
)
def test_only_a_real_quotation_or_a_sum_that_code_recomputes_clears_a_figure(
    owner, models, figure, backing, is_cleared
):
    sentence = f"That makes {figure}."
    drafted(owner, sentence, rules("That makes", "derived", backing=backing), *(() if is_cleared else twice(sentence)))
    assert bool(owner.version().problems) != is_cleared


def test_a_sum_may_build_on_one_worked_out_before_it(owner):
    first = rules("That makes", "derived", backing={"arithmetic": "3 * 52"})
    second = rules("Over the years", "derived", backing={"arithmetic": "156 * 15"})

    def judge(task):
        one, other = first(task), second(task)
        return other | {"backings": one["backings"] + other["backings"]}

    drafted(owner, "That makes 156 loaves a year. Over the years it comes to 2,340.", judge)
    assert not owner.version().problems and not owner.version().repairs


def test_calling_a_figure_no_claim_does_not_clear_it(owner):
    assert "Problem: the figure “73%”" in drafted(owner, INVENTED, rules("73%", "none"), *twice(INVENTED)).text


def test_an_invention_is_a_problem_however_plainly_it_is_worded(owner):
    sentence, error = "My neighbours love it.", {"error": "invented", "reason": "You never said so."}
    reply = drafted(owner, sentence, rules("neighbours", "own", error=error), *twice(sentence))
    assert f"Problem: you never said so. “{sentence}”" in reply.text


def test_general_knowledge_is_kept_as_a_doubt_that_says_so(owner):
    assert "Doubt: it is general knowledge" in drafted(owner, DISASTER, rules("Whale", "general")).text
    assert "Published" in owner.say("approve").text


def test_general_knowledge_is_looked_up_with_no_private_word(owner, site):
    url = site.add_article("/whale", "Whale", f"{DISASTER} " * 4)
    site.pages["/search"] = Response({"results": [{"url": url, "title": "Whale", "content": DISASTER}]})
    owner.add_secrets(SEARXNG_URL=site.url)
    owner.configure(web_search="searxng", allowed_hosts=["127.0.0.1"])

    def judge(task):
        if found := re.search(r'id="(\d+)" from="Whale"', task):
            return rules("Whale", "sourced", excerpts=[int(found[1])])(task)
        answer = rules("Whale", "general", look_up="London Whale")(task)
        return answer | {"look_ups": [*answer["look_ups"], {"n": 1, "query": "what tastes better"}]}

    reply = drafted(owner, DISASTER, judge)
    assert url in reply.text and not owner.version().findings
    assert not any("tastes" in request.path for request in site.received)


def test_what_the_owner_asked_for_is_flagged_and_never_removed(owner):
    sentence, brief = "The London Whale lost 6 billion dollars.", reading(instructions=["Bring in"])
    drafted(owner, sentence, rules("Whale", "general"), note=f"{NOTE} Bring in the London Whale.", brief=brief)
    [problem] = owner.version().problems
    assert "6 billion" in problem.reason and "Whale" not in problem.reason and sentence in owner.version().body


@pytest.mark.parametrize("corrected", ["", "Some bakers would agree.", "For two years I only baked on Sundays."])
def test_a_repair_sees_the_article_is_listed_and_can_be_put_back(owner, models, corrected):
    reply = drafted(owner, f"{INVENTED} Try it.", None, corrections(corrected))
    assert "## Why it works" in models.prompt() and f"~~{INVENTED}~~" in reply.text
    assert owner.version().body.count("only baked on Sundays") == 1
    assert "73%" not in models.routine[-1].body.decode() and b'"grade"' in models.routine[-1].body
    owner.say("drop the first section")
    owner.say("put back 1")
    version = owner.version()
    assert version.body.endswith(f"{INVENTED} Try it.") and not version.repairs
    assert [problem.sentence for problem in version.problems] == [INVENTED]


def test_after_a_revision_only_new_sentences_are_ruled_on(owner, models):
    drafted(owner, "Try it.", rules("Try it", "none"))
    owner.ask("add a sign-off", "revise", f"{ARTICLE} Try it. Off you go.")
    [*_, task] = (request.body.decode() for request in models.routine if b'"rulings"' in request.body)
    assert "1. Off you go." in task and "(settled) Try it." in task


def test_a_complaint_does_not_vouch_even_if_a_model_takes_it_for_a_fact(owner, models):
    drafted(owner, INVENTED, None, *twice(INVENTED))
    complaint = "The 73% figure is made up, not mine"
    owner.ask(complaint, "revise", asks_for("add my fact", facts=[complaint]), f"{ARTICLE} {INVENTED}")
    assert "1 open problem" in owner.say("approve").text


@pytest.mark.parametrize("edit", ["Some 73% of all bakers agree.", "Of bakers, some 73% agree.", "Yes: 73%, they say."])
def test_touching_a_sentence_does_not_vouch_for_it(owner, edit):
    drafted(owner, INVENTED, None, *twice(INVENTED))
    owner.say(f'replace "{INVENTED}" with "{edit}"')
    assert [problem.sentence for problem in owner.version().problems] == [edit]


def test_a_hand_edit_keeps_what_the_model_ruled_and_calls_no_model(owner, models):
    error = {"error": "overstated", "reason": "You gave no cause."}
    drafted(owner, sentence := "The fridge saved my Sundays.", rules("saved", "own", error=error), *twice(sentence))
    calls_before = len(models.received + models.routine)
    assert "you gave no cause" in owner.say('replace "saved" with "truly saved"').text
    assert len(models.received + models.routine) == calls_before


def test_a_mistyped_figure_is_shown_beside_its_source_until_the_owner_settles_it(owner):
    owner.draft(f"{ARTICLE.replace('Cold dough', 'Bread in fifteen minutes')}")
    reply = owner.say('replace "15 minutes" with "150 minutes"')
    assert "its source has “15 minutes”, not the figure “150 minutes”" in reply.text and "Source: *Now it" in reply.text
    assert owner.version().title == "Bread in 150 minutes" and len(owner.version().findings) == 1
    owner.say("that's right")
    assert "Published" in owner.say("approve").text


def test_new_words_of_the_owners_and_a_stated_correction_need_no_second_word(owner, models):
    owner.draft()
    owner.say('replace "at Fern Hill." with "at Fern Hill. My aunt Ida paid 40 pounds for the tin."')
    models.will(calls("replace_text", old="three loaves", new="four loaves", corrects=True))
    owner.say("it is four a week, not three")
    assert "four loaves" in owner.version().body and not owner.version().findings


def test_a_wrong_description_gives_way_and_the_owner_is_told(owner):
    reply = owner.draft(f"{ARTICLE}\n\nDescription: Bread in 99 minutes.")
    assert (
        "99" not in owner.version().description
        and "stands in for the description “Bread in 99 minutes.”: its source has" in reply.text
    )


@pytest.mark.parametrize(
    ("sentence", "backing"),
    [
        ("That is -80% of the work.", {"arithmetic": "(3 - 15) / 15"}),
        ("That is some 160 loaves over the year.", {"arithmetic": "3 * 52"}),
        ("That is like a toddler: “No thanks, I was fine here.”", {"is_not_literal": True}),
        ("That is the Covid-19 way.", None),
    ],
)
def test_a_sign_a_rounding_imagined_speech_and_a_name_with_a_number_are_no_errors(owner, sentence, backing):
    drafted(owner, sentence, rules("That is", "own", backing=backing))
    assert not owner.version().findings


def test_a_table_is_ruled_on_row_by_row_and_stays_a_table(owner):
    table = "| Loaves | Work |\n|---|---|\n| 3. Or so | 15 minutes |"
    drafted(owner, f"\n\n{table}", rules("Loaves", "own"))
    owner.say("approve")
    assert table in owner.posts["cold-dough.md"]


def test_an_edit_elsewhere_leaves_a_description_that_was_cleared(owner):
    description = "We bake a hundred times better."
    drafted(owner, f"\n\nDescription: {description}", rules("hundred", "none"))
    owner.say('replace "only baked" with "baked"')
    assert owner.version().description == description


def test_an_invented_story_is_still_one_with_a_word_changed(owner):
    sentence, error = "The vicar dropped a tray of scones, and I laughed.", {"error": "invented", "reason": "No vicar."}
    drafted(owner, sentence, rules("vicar", "own", error=error), *twice(sentence))
    assert "no vicar" in owner.say('replace "tray" with "plate"').text


def test_a_sum_is_doubted_once_a_figure_of_it_is_corrected(owner, models):
    drafted(owner, "That makes 156 loaves a year.", rules("That makes", "derived", backing={"arithmetic": "3 * 52"}))
    assert "Doubt: it may have been worked out from “3”" in owner.say('replace "three" with "four"').text


@pytest.mark.parametrize(
    ("sentence", "kind", "backing", "severity"),
    [
        ("That is more than 100 loaves a year.", "derived", {"arithmetic": "3 * 52"}, None),
        ("That is some 150 loaves a year.", "derived", {"arithmetic": "3 * 52"}, None),
        ("That is less than 100 loaves a year.", "derived", {"arithmetic": "3 * 52"}, "problem"),
        ("That is fine if you bake, say, 85 loaves.", "none", {"flagged": "85", "is_supposed": True}, "doubt"),
        ("That is why I bake 85 loaves.", "own", {"flagged": "85", "is_supposed": True}, "problem"),
    ],
)
def test_a_true_bound_passes_and_a_supposed_figure_is_only_shown(owner, sentence, kind, backing, severity):
    drafted(owner, sentence, rules("That is", kind, backing=backing), *(twice(sentence) * (severity == "problem")))
    assert [finding.severity for finding in owner.version().findings] == [severity] * bool(severity)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Am 14. Oktober kam sie. Es regnete.", 2),
        ("Er sagte: „Nein.“ Dann ging er.", 2),
        ("It has USB-C. I like it.", 2),
        ("Es gibt Inseln, z. B. in Takt 9. Gut so.", 2),
    ],
)
def test_a_sentence_ends_where_a_reader_would_end_it(text, count):
    assert len(sentences(text)) == count


@pytest.mark.parametrize(("text", "language"), [("2,4 Millionen Euro", "de"), ("2,4 millones de euros", "es")])
def test_a_scale_is_read_in_other_languages(text, language):
    assert [figure.value for figure in figures(text, language)] == [2_400_000]


def test_a_source_in_the_articles_language_has_one_reading():
    said = "Quest'anno ho speso 1.250 euro per il pollaio nuovo, e le galline hanno fatto molte uova."
    assert list(given_figures(said, "it")) == [1250]
