"""What was approved, and then moved, taken back, restored or pointed elsewhere."""

import json
import re
import shutil
import time
from datetime import date, datetime, timedelta
from unittest import mock

import pytest

from crew.config.home_files import PERSONA
from crew.editorial.revision import Reviser
from integrations.errors import InputError
from integrations.publishers.archives import NextcloudArchive
from integrations.publishers.interface import Receipt
from memory.messages import Message
from tests.fakes.loopback import Response
from tests.fakes.models import calls, calls_all, reading, schema_of, wishes
from tests.outlets import days_later, git, make_due, outlet, push_to_a_remote
from tests.owner import ARTICLE, NOTE, eventually
from tests.serving import serving

MINE = "# Mine\n\nI only baked on Sundays."
LATER = date.today() + timedelta(days=20)


@pytest.fixture(autouse=True)
def _online(owner, site):
    site.pages["/mine/"] = Response("Here")
    owner.configure(blog_url=site.url)


def test_moving_a_post_takes_its_channels_along(owner):
    with outlet(owner, "mastodon") as service:
        owner.say("/submit", attached=MINE)
        owner.say("approve all in 9 days")
        owner.say("move it to tomorrow at 8")
        days_later(owner, 3)
        assert owner.posts and service.posts


def test_a_channels_post_can_be_unscheduled_after_the_article_is_out(owner):
    with outlet(owner, "smtp") as service:
        owner.say("/submit", attached=MINE)
        owner.say("approve")
        owner.say("approve all tomorrow at 9")
        assert "for newsletter will not go out" in owner.say("unschedule").text
        days_later(owner, 3)
        assert not service.posts


def schedule_in_two_languages(owner, models):
    brief = reading(instructions=["Write it in"]), wishes(languages=["English", "German"])
    models.will(*brief, ARTICLE, "# Kalter Teig\n\nEs dauert 15 Minuten. [e2]")
    models.otherwise = {"claims": [{"number": 1, "verdict": "supported"}]}
    owner.say(f"{NOTE} Write it in English and German.")
    owner.say("approve all for tomorrow at 9")


def test_unscheduling_covers_the_languages_that_were_approved_together(owner, models):
    schedule_in_two_languages(owner, models)
    assert "#1 “Cold dough” and #2" in owner.say("unschedule").text
    assert not days_later(owner, 3) and not owner.posts


def test_a_post_that_is_moved_or_held_in_other_words_takes_its_languages_along(owner, models):
    schedule_in_two_languages(owner, models)
    owner.ask("push the dough post back", "move_send", piece=1, when=f"{LATER}T08:00")
    assert "#1 “Cold dough” and #2" in owner.say("yes").text
    assert not days_later(owner, 3)
    owner.ask("hold the dough post, don't let it go out", "unschedule", piece=1)
    assert not days_later(owner, 30) and not owner.posts


def test_a_small_model_holds_a_scheduled_post_with_no_question(small_model_owner, models):
    owner = small_model_owner
    owner.say("/submit", attached=MINE)
    owner.say("approve for Tuesday at 9")
    assert "will not go out" in owner.say("hold my post, don't let it go out on Tuesday").text
    assert not days_later(owner, 10) and owner.piece().state == "waiting"


def test_one_message_moves_a_post_and_sets_a_reminder(owner, models):
    owner.say("/submit", attached=MINE)
    owner.say("approve for tomorrow at 16:30")
    before = due(owner)
    remind = calls("remind", when=f"{LATER - timedelta(days=1)}T09:00", text="check the figures")
    models.will(calls_all(calls("move_send", piece=1, when=str(LATER)), remind))
    reminder, question = owner.replies("push it back and remind me the day before to check the figures")
    assert "I will remind you" in reminder.text and "check the figures" in owner.app.memory.runs.reminders()[0].text
    assert question.kind == "question" and due(owner) == before
    assert f"{LATER.day} {LATER:%B %Y}, 16:30" in owner.say("yes").text and due(owner) > before


def test_a_channel_approved_alone_is_said_to_wait_for_the_article(owner):
    with outlet(owner, "mastodon"):
        owner.say("/submit", attached=MINE)
        told = " ".join(reply.text for reply in owner.replies("/approve mastodon tomorrow at 9"))
        assert "approved the article too" in told and "will go out" not in told


def test_rejecting_a_redraft_brings_the_published_versions_channels_back(owner):
    with outlet(owner, "mastodon") as service:
        owner.say("/submit", attached=MINE)
        owner.say("approve")
        owner.say("/edit #1", attached=f"{MINE} More.")
        assert "to mastodon unless you approve" in owner.say("reject").text
        owner.say("approve mastodon")
        assert service.posts


def test_an_approval_does_not_follow_the_blog_to_another_place(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve for tomorrow at 9")
    with outlet(owner, "ghost") as ghost:
        assert "no longer set up as it was" in days_later(owner, 3)[0] and not ghost.posts
        owner.say("approve")
        assert ghost.posts


def test_a_post_on_a_former_blog_is_not_said_to_be_taken_down(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve")
    with outlet(owner, "ghost"):
        assert "not your blog now" in owner.say("unpublish 1").text


def test_a_failed_unpublishing_says_that_the_post_is_still_there(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve")
    owner.say("unpublish 1")
    owner.write("site/content/posts/mine.md", owner.posts["mine.md"] + "A typo mended.")
    assert "as it was on the blog" in owner.say("yes").text


@pytest.mark.parametrize("answer", ["no", "/drafts"])
def test_an_old_yes_button_cannot_hide_what_was_published_since(owner, answer):
    owner.say("/submit", attached=MINE)
    question = owner.say("/cms_draft")
    owner.say(answer)
    assert "unless you approve" not in owner.say("approve").text
    owner.press(question.id, "Yes")
    assert "draft: true" not in owner.posts["mine.md"]


def test_the_archive_gets_each_published_text_once(owner, site, monkeypatch):
    copies = []
    monkeypatch.setattr(NextcloudArchive, "send", lambda self, post, attempt: copies.append(post.body) or Receipt("x"))
    owner.configure(archive="nextcloud")
    owner.add_secrets(NEXTCLOUD_URL=site.url)
    owner.say("/submit", attached=MINE)
    for text in ("/cms_draft", "yes", "approve", "unpublish 1", "yes", "approve"):
        owner.say(text)
    owner.say("/edit #1", attached=f"{MINE} More.")
    owner.say("approve")
    assert copies == ["I only baked on Sundays.", "I only baked on Sundays. More."]


def test_a_post_whose_push_failed_is_never_said_to_be_called_off(owner, tmp_path):
    push_to_a_remote(owner, remote := tmp_path / "remote")
    remote.rename(away := tmp_path / "away")
    owner.say("/submit", attached=MINE)
    assert "The post is written, but git push failed" in owner.say("approve").text
    assert owner.say("unschedule").kind == "error"
    away.rename(remote)
    assert "Published" in make_due(owner)[0] and git(remote, "log", "--all", "--format=%s") == "Publish Mine\n"


def test_images_that_cannot_be_written_leave_no_post_behind(owner):
    owner.configure(paste_channels=["x"])
    owner.write("site/static", "a file")
    owner.say("/submit", attached=MINE)
    assert "was not published" in owner.say("approve").text and not owner.posts


def restore(owner, masthead):
    """As on another machine, which has only the backup."""
    owner.restart()
    shutil.rmtree(owner.home.data / "sent")
    (owner.home.data / "masthead.db").unlink()
    assert masthead("restore")[0] == 0
    return owner.notices()


def test_after_a_restore_no_scheduled_send_goes_out_unasked(owner, masthead):
    with outlet(owner, "smtp") as service:
        owner.say("/submit", attached=MINE)
        owner.say("approve all in 9 days")
        masthead("run", "backup")
        days_later(owner, 10)
        told = restore(owner, masthead)
        assert told and all("cannot tell whether" in text for text in told)
        days_later(owner, 10)
        assert len(service.posts) == 1


def test_a_blog_post_that_arrived_is_found_again_and_can_be_taken_down(owner, masthead):
    owner.say("/submit", attached=MINE)
    owner.say("approve for tomorrow at 9")
    masthead("run", "backup")
    days_later(owner, 3)
    restore(owner, masthead)
    owner.say("it arrived")
    days_later(owner, 3)
    for text in ("unpublish 1", "yes"):
        owner.say(text)
    assert list(owner.posts) == ["mine.md"] and "draft: true" in owner.posts["mine.md"]


def test_an_uncertain_send_can_be_left(owner, masthead):
    owner.say("/submit", attached=MINE)
    owner.say("approve in 9 days")
    masthead("run", "backup")
    restore(owner, masthead)
    owner.say("leave it")
    assert owner.piece().state == "waiting" and not days_later(owner, 10)


def test_an_older_text_in_the_folder_is_not_passed_off_as_the_approved_one(owner, masthead):
    owner.say("/submit", attached=MINE)
    masthead("run", "backup")
    owner.say("approve")
    restore(owner, masthead)
    owner.say("/edit #1", attached=f"{MINE} More.")
    assert "holds another text of this post" in owner.say("approve").text


def due(owner):
    return [release.due_at for release in owner.app.memory.releases.in_state("approved")]


UNREADABLE = ["tomorow at 23:02", "next month at 2pm", "15.03. at 14:00", "12/3 at 5", "1/3 at 5", "Friday 2pm EST"]


def test_a_time_that_is_only_half_read_approves_and_moves_nothing(owner):
    """Neither in a command, nor if a model passes it on as it is."""

    def refused(text, action):
        for when in UNREADABLE:
            assert "cannot read" in owner.say(f"/{text} {when}").text
            assert "cannot read" in owner.ask(f"{text} {when}", action, "When?", when=when).text

    owner.say("/submit", attached=MINE)
    refused("approve for", "approve")
    assert owner.piece().state == "waiting"
    owner.say("approve in 9 days")
    before = due(owner)
    refused("move to", "move_send")
    assert due(owner) == before


@pytest.mark.parametrize("text", ["on 15/3 at 2pm to call the printer", "tomorrow at nine thirty to call the printer"])
def test_a_reminder_is_not_set_for_half_a_time(owner, text):
    assert "cannot read" in owner.say(f"/remind me {text}").text and not owner.app.memory.runs.reminders()


def test_a_clock_time_alone_keeps_the_posts_day(owner):
    owner.say("/submit", attached=MINE)
    day = re.search(r"on (\w+ \d+ \w+ \d+),", owner.say("approve in 9 days").text)[1]
    assert f"{day}, 16:00" in owner.say("move it to 4pm").text


@pytest.mark.parametrize("text", ["reject", 'replace "Sundays" with "Mondays"', "/revise shorter", "/tags bread"])
def test_a_scheduled_post_says_how_to_get_it_back(owner, text):
    owner.say("/submit", attached=MINE)
    owner.say("approve in 9 days")
    assert "say “unschedule” first" in owner.say(text).text


@pytest.mark.parametrize(
    ("more", "arguments"), [("to linkedin", {"channels": ["linkedin"]}), ("soon", {"when": "soon"})]
)
def test_a_request_with_more_in_it_is_not_cut_down_to_publishing(owner, models, more, arguments):
    owner.draft()
    models.otherwise = "That cannot be done."
    assert "nothing was" in owner.ask(f"publish the dough piece {more}", "approve", piece=1, **arguments).text.lower()
    owner.say("yes")
    assert not owner.posts


def test_a_trailing_slash_is_not_another_blog(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve for tomorrow at 9")
    owner.configure(blog_folder="./site/content/posts/")
    days_later(owner, 3)
    assert owner.posts


@pytest.mark.parametrize("word", ["it arrived", "send again"])
def test_settling_a_restored_send_keeps_its_time(owner, masthead, word):
    owner.say("/submit", attached=MINE)
    owner.say("approve in 9 days")
    masthead("run", "backup")
    restore(owner, masthead)
    assert "keeps its time" in owner.say(word).text and not owner.posts


def test_a_blog_whose_address_ends_in_a_slash_is_published_to(owner):
    with outlet(owner, "ghost") as ghost:
        owner.add_secrets(GHOST_URL=f"{ghost.url}/")
        owner.say("/submit", attached=MINE)
        assert "Published" in owner.say("approve").text and ghost.posts


def test_unpublishing_names_the_pieces_that_link_to_the_post(owner):
    owner.configure(blog_url="https://blog.example/posts")
    owner.say("/submit", attached=MINE)
    owner.say("approve")
    owner.say("/submit", attached="# Later\n\nAs [I said](https://blog.example/posts/mine/), it works.")
    assert "The link to it in #2 “Later” would then lead nowhere" in owner.say("unpublish 1").text


def test_new_tags_reach_a_published_post_on_one_yes(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve")
    assert owner.say("/tags #1 winter").kind == "question" and "winter" not in owner.posts["mine.md"]
    owner.say("yes")
    assert "winter" in owner.posts["mine.md"]


def test_a_channel_that_was_left_out_is_not_dropped_unsaid_and_can_be_given_a_text_again(owner):
    with outlet(owner, "mastodon"):
        owner.say("/submit", attached=MINE)
        [offered] = owner.app.memory.releases.channels_offered(1)
        owner.say(f"/skip {offered.id}")
        both = {"piece": 1, "channels": ["blog", "mastodon"]}
        assert "no post waiting for mastodon" in owner.ask("up, with a toot", "approve", "Sorry.", **both).text
        owner.say("mastodon: After all.")
        assert "to the blog, mastodon" in owner.ask("now then", "approve", **both).text


def test_joining_an_edit_on_the_blog_keeps_the_waiting_description_and_is_shown(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve")
    owner.say("/describe #1 Only this.")
    owner.write("site/content/posts/mine.md", owner.posts["mine.md"] + "\nA postscript.\n")
    shown = owner.ask("@coordinator pull in my edit", "open_post", "Done.", post="Mine")
    assert shown.kind == "draft" and "A postscript." in shown.text
    owner.say("approve")
    assert "description: Only this." in owner.posts["mine.md"] and "A postscript." in owner.posts["mine.md"]


def test_rejecting_a_redraft_takes_its_tags_back_and_its_button_publishes_nothing(owner):
    owner.draft()
    owner.say("/tags bread")
    owner.say("approve")
    redraft = owner.say('replace "Sundays" with "Mondays"')
    for text in ("/tags silly", "/category Orchard", "reject"):
        owner.say(text)
    assert (owner.piece().tags, owner.piece().categories) == (["bread"], [])
    assert "no longer waiting" in owner.press(redraft.id, "Approve").text


def test_when_the_model_is_down_the_owner_is_shown_what_still_goes_out(owner, models):
    owner.draft()
    owner.say("approve in 2 weeks")
    models.will(Response({"error": {"message": "no"}}, 400))
    stands, failure = owner.replies("no, stop, I do not want that one out")
    assert "still goes out" in stands.text and failure.kind == "error"
    owner.press(stands.id, "Hold it")
    assert owner.piece().state == "waiting"


def test_a_small_model_that_only_talks_does_not_seem_to_have_held_a_post(small_model_owner, models):
    small_model_owner.say("/submit", attached=ARTICLE)
    small_model_owner.say("approve in 2 weeks")
    models.will("That is wise.")
    assert "still goes out" in small_model_owner.replies("hmm, I keep wondering about it")[0].text


def test_another_hour_keeps_the_day_that_was_asked_about(owner):
    owner.draft()
    asked = owner.ask("out in nine days, evening", "approve", when="in 9 days at 19:00").text
    assert owner.ask("no, at six", "approve", when="at 6 p.m.").text == asked.replace("19:00", "18:00")


def test_two_posts_swap_days_on_one_yes(owner, models):
    days = [LATER, LATER + timedelta(days=1)]
    for number, day in enumerate(days, 1):
        owner.say("/submit", attached=MINE if number == 1 else "# Kettles\n\nThey boil water.")
        owner.say(f"/approve {number} {day} 09:00")
    models.will(calls_all(*(calls("move_send", piece=n, when=str(day)) for n, day in enumerate(days[::-1], 1))))
    owner.say("swap those two round")
    owner.say("yes")
    waiting = sorted(owner.app.memory.releases.in_state("approved"), key=lambda release: release.due_at)
    assert [release.piece for release in waiting] == [2, 1]


def test_the_words_that_a_draft_suggests_publish_it_though_another_waits(owner):
    owner.say("/submit", attached=MINE)
    assert "Reply **approve 2**" in owner.say("/submit", attached="# Second\n\nMine too.").text
    owner.say("approve 2")
    assert list(owner.posts) == ["second.md"]


def test_a_post_is_taken_down_though_an_update_is_scheduled_and_that_never_goes_out(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve")
    owner.say("/submit", attached=f"{MINE} I sold it since.")
    owner.say("update")
    owner.say("/approve 1 tomorrow")
    assert "would be called off" in owner.say("unpublish 1").text
    assert "hidden draft" in owner.say("yes").text
    assert not days_later(owner, 3)
    assert "draft: true" in owner.posts["mine.md"] and "sold" not in owner.posts["mine.md"]


@pytest.mark.parametrize("wish", ["do not publish", "edit or chat"])
def test_talk_of_a_scheduled_post_holds_it_or_says_that_it_still_goes_out(small_model_owner, models, wish):
    owner = small_model_owner
    owner.say("/submit", attached=ARTICLE)
    owner.say("approve in 2 weeks")
    owner.say("/submit", attached="# Kettles\n\nThey boil water.")

    def answer(request):
        fields = request.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties", {})
        return json.dumps({"message_is": wish} if "message_is" in fields else {"label": "talk"}) if fields else "Ah."

    models.otherwise = answer
    told = " ".join(reply.text for reply in owner.replies("hmm, I keep wondering about the dough story"))
    assert (owner.piece().state == "waiting") == (wish == "do not publish") != ("still goes out" in told)
    assert owner.piece(2).version == 1


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("/reject 1", "rejected"),
        ("/park 1", "parked"),
        ("/cancel 1", "waiting"),
    ],
)
def test_a_scheduled_post_that_is_given_up_does_not_go_out(owner, text, state):
    owner.say("/submit", attached=MINE)
    owner.say("approve tomorrow")
    owner.say(text)
    assert not days_later(owner, 3) and not owner.posts and owner.piece().state == state


def test_a_question_about_publishing_is_over_once_a_narrower_one_is_asked(owner):
    with outlet(owner, "smtp") as service:
        owner.say("/submit", attached=MINE)
        owner.models.will(
            calls_all(calls("replace_text", old="only baked", new="baked"), calls("approve", channels=["all"]))
        )
        assert "newsletter now?" in owner.say("lose the only, and send it everywhere").text
        assert "to the blog now?" in owner.ask("skip the mail after all", "approve", channels=["blog"]).text
        assert all(reply.kind != "question" for reply in owner.replies("yes"))
        assert owner.posts and not service.posts and not owner.app.memory.conversation.open_questions(9e99, 5)


def test_the_list_of_sends_says_what_went_where(owner):
    with outlet(owner, "smtp"):
        owner.say("/submit", attached=MINE)
        owner.say("approve")
        assert "#1 “Mine” went out on the blog" in (told := owner.say("/sends").text) and "newsletter" not in told
        owner.say("approve newsletter")
        assert "#1 “Mine” for newsletter went out:" in owner.say("/sends").text


def test_a_question_says_what_waits_for_the_article_and_what_the_article_lets_out(owner):
    with outlet(owner, "smtp"):
        owner.say("/submit", attached=MINE)
        assert "until you have approved that too" in owner.ask("mail it", "approve", channels=["newsletter"]).text
        owner.say("yes")
        assert "also goes to newsletter" in owner.ask("site only", "approve", channels=["blog"]).text


def test_a_kept_idea_can_be_thrown_away(owner):
    owner.say("/idea Old lamps")
    owner.say("reject 1")
    assert owner.piece().state == "rejected" and "lamps" not in owner.say("/ideas").text


def test_a_question_that_is_put_again_is_open_only_once(owner):
    owner.say("/remember I live in Zanzibar")
    owner.say("/submit", attached=MINE)
    owner.models.will(calls_all(calls("forget", about="Zanzibar"), calls("approve", piece=1)))
    owner.say("put it out, and forget where I live")
    owner.say("yes")
    assert owner.posts and len(owner.app.memory.conversation.open_questions(9e99, 5)) == 1


def test_a_question_about_a_later_time_says_that_the_first_still_stands(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve for 2099-03-04 at 9")
    asked = owner.ask("push it back a day", "move_send", when="2099-03-05T09:00")
    assert "Until you say yes, it goes out on Wednesday 4 March 2099" in asked.text


def test_a_yes_after_an_edit_keeps_the_time_that_was_being_asked_about(owner):
    owner.say("/submit", attached=MINE)
    owner.ask("out in March, please", "approve", when="2099-03-04T09:00")
    owner.say("/edit #1", attached=f"{MINE} More.")
    assert "(version 2) to the blog on Wednesday 4 March 2099" in owner.say("yes").text and not owner.posts


def test_a_send_that_failed_is_listed(owner):
    with outlet(owner, "smtp"):
        owner.add_secrets(NEWSLETTER_TO="nobody@example.org")
        owner.say("/submit", attached=MINE)
        owner.say("approve all")
        assert "for newsletter failed" in owner.say("/sends").text


def test_a_rule_with_never_in_it_is_saved_and_stops_no_post(small_model_owner, models):
    owner, rule = small_model_owner, "From now on, never use the names of my neighbours in a post."
    owner.say("/submit", attached=ARTICLE)
    owner.say("approve in 2 weeks")
    answers = {"message_is": "do not publish", "label": "remember", "quote": rule, "kind": "rule"}
    models.otherwise = lambda request: {
        field: answers[field] for field in answers if f"'{field}':" in str(schema_of(request))
    }
    owner.say(rule)
    assert "names of my neighbours" in owner.read(PERSONA) and owner.piece().state == "releasing"


def test_a_piece_that_is_held_to_be_changed_keeps_its_time(owner, models):
    owner.draft()
    owner.say("approve for 2099-03-04 at 9")
    models.will(
        calls_all(calls("unschedule", piece=1), calls("replace_text", piece=1, old="two years", new="two whole years"))
    )
    assert "4 March 2099, 09:00" in owner.say("@coordinator make it two whole years").text
    owner.say("approve")
    assert not owner.posts and owner.piece().state == "releasing" and "whole" in owner.version().body


@pytest.mark.parametrize("answer", ["yes", "approve"])
def test_a_yes_sent_ahead_of_the_question_about_a_time_does_not_publish_now(owner, models, answer):
    owner.draft()
    models.will(calls("approve", piece=1, when="2099-03-04T09:00"))
    owner.app.accept(Message("terminal", "@coordinator put it out on that Wednesday"))
    assert "4 March 2099, 09:00" in owner.say(answer).text and not owner.posts
    owner.say("yes")
    assert owner.piece().state == "releasing" and not owner.posts


def test_a_piece_that_is_held_to_be_changed_keeps_its_channels(owner, models):
    with outlet(owner, "smtp") as service:
        owner.say("/submit", attached=MINE)
        owner.say("approve all in 2 days")
        models.will(calls_all(calls("unschedule", piece=1), calls("replace_text", piece=1, old="only", new="just")))
        assert "to the blog, newsletter on" in owner.say("@coordinator make that just").text
        owner.say("yes")
        days_later(owner, 3)
        assert "just baked" in owner.posts["mine.md"] and service.posts


def test_a_post_that_is_over_a_week_late_waits_for_a_new_approval(owner):
    with outlet(owner, "smtp") as service:
        owner.say("/submit", attached=MINE)
        owner.say("approve all tomorrow at 9")
        [told] = days_later(owner, 10)
        assert "did not go out" in told and not owner.posts and not service.posts
        owner.press(owner.app.memory.conversation.newest_reply(), "Publish now")
        make_due(owner)
        assert owner.posts and service.posts


def test_the_owner_hears_once_of_a_time_that_passed_while_its_question_was_open(owner, monkeypatch):
    owner.say("/submit", attached=MINE)
    owner.ask("out on the day after tomorrow", "approve", when="in 2 days")
    owner.ask("no, in a week", "approve", when="in 7 days")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 3 * 86_400)
    assert not owner.notices()
    monkeypatch.setattr(time, "time", lambda: now + 8 * 86_400)
    [told] = owner.notices() + owner.notices()
    assert "you had not said yes" in told and not owner.posts


def test_a_post_can_be_taken_down_changed_and_scheduled_in_one_message(owner, models):
    owner.say("/submit", attached=MINE)
    owner.say("approve")
    edit = calls("replace_text", piece=1, old="only", new="just")
    models.will(calls_all(calls("unpublish", piece=1), edit, calls("approve", piece=1, when=f"{LATER}T09:00")))
    assert "off the blog?" in owner.say("@coordinator too early! pull it, make that just, and out on that day").text
    told = [reply.text for reply in owner.replies("yes")]
    assert "draft: true" in owner.posts["mine.md"] and "stays on the blog" not in " ".join(told)
    owner.say("yes")
    assert owner.piece().state == "releasing" and "draft: true" in owner.posts["mine.md"]


def test_scheduling_an_update_says_that_the_post_stays_up(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve")
    owner.say("/edit #1", attached=f"{MINE} More.")
    owner.ask("out next week", "approve", when="in 7 days")
    assert "stays on the blog" in owner.say("yes").text


def test_a_move_in_answer_to_a_question_about_a_time_proposes_another(owner):
    owner.say("/submit", attached=MINE)
    owner.ask("out in March, please", "approve", when="2099-03-04T09:00")
    assert "Wednesday 4 March 2099, 16:00" in owner.say("move it to 16:00").text
    assert owner.piece().state == "waiting"


def test_a_parked_pieces_reminder_can_pick_it_up(owner):
    owner.say("/submit", attached=MINE)
    owner.say("/park 1 until 2099-03-04")
    owner.app.schedule().remind(datetime(2099, 4, 1).astimezone())
    owner.press(owner.app.memory.conversation.newest_reply(), "Pick it up")
    assert owner.piece().state == "waiting"


def test_a_parked_piece_has_one_reminder_which_goes_with_it(owner):
    owner.say("/submit", attached=MINE)
    owner.say("/park 1 until 2099-03-04")
    owner.say("/park 1 until 2099-04-04")
    [reminder] = owner.app.memory.runs.reminders()
    assert date.fromtimestamp(reminder.due_at).month == 4
    owner.say("/reject 1")
    assert not owner.app.memory.runs.reminders()


def test_a_late_post_does_not_overtake_a_message_that_is_still_unread(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve tomorrow at 9")
    owner.app.accept(Message("web", "better not do that one after all", sent_at=time.time() - 86_400))
    [told] = days_later(owner, 3)
    assert "still unread" in told and not owner.posts and owner.piece().state == "waiting"


def test_a_post_that_is_due_waits_for_the_message_before_it(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve tomorrow at 9")
    owner.app.memory.store.rows("UPDATE inbox SET sent_at = sent_at - 86400")
    owner.app.accept(Message("web", "/new", sent_at=time.time() - 5))
    make_due(owner)
    assert not owner.posts
    owner.app.catch_up("web", lambda reply: None)
    assert owner.posts


def test_a_late_post_that_is_being_moved_does_not_go_out_before_the_answer(owner):
    owner.say("/submit", attached=MINE)
    owner.say("approve tomorrow at 9")
    owner.app.memory.store.rows("UPDATE releases SET due_at = due_at - 259200, next_try_at = 0")
    owner.ask("push that back to March", "move_send", when="2099-03-04T09:00")
    assert "4 March 2099" in owner.say("yes").text and not owner.posts


def test_a_late_post_waits_for_what_was_sent_to_telegram_meanwhile(owner, telegram):
    owner.say("/submit", attached=MINE)
    owner.say("approve tomorrow at 9")
    owner.app.memory.store.rows("UPDATE releases SET due_at = due_at - 259200, next_try_at = 0")
    telegram.write("/unschedule")
    with serving(owner):
        eventually(lambda: owner.piece().state != "releasing")
    assert owner.piece().state == "waiting" and not owner.posts


def test_a_yes_sent_ahead_of_the_question_keeps_its_channels(owner, models):
    with outlet(owner, "smtp"):
        owner.say("/submit", attached=MINE)
        models.will(calls("approve", piece=1, when="2099-03-04T09:00", channels=["all"]))
        owner.app.accept(Message("terminal", "@coordinator out on that Wednesday, by mail too"))
        assert "to the blog, newsletter on" in owner.say("yes").text


def test_a_parked_draft_can_be_scheduled_at_once(owner):
    owner.say("/submit", attached=MINE)
    owner.say("/park 1")
    owner.ask("put the parked one out in March", "approve", piece=1, when="2099-03-04T09:00")
    owner.say("yes")
    assert owner.piece().state == "releasing" and not owner.posts


def test_a_late_post_is_held_if_the_message_before_it_cannot_be_read(owner, models):
    owner.say("/submit", attached=MINE)
    owner.say("approve tomorrow at 9")
    owner.app.memory.store.rows("UPDATE releases SET due_at = due_at - 259200, next_try_at = 0")
    models.will("")
    owner.say("@coordinator better not do that one after all")
    assert owner.piece().state == "waiting" and not owner.posts


def test_a_channels_post_that_is_over_a_week_late_is_not_sent_unasked(owner):
    with outlet(owner, "smtp") as service:
        owner.say("/submit", attached=MINE)
        owner.say("approve")
        owner.say("approve all tomorrow at 9")
        assert "over a week late" in days_later(owner, 10)[0] and not service.posts
        owner.say(f"/resend {owner.app.memory.releases.stuck()[0].id}")
        assert service.posts


def test_a_yes_sent_right_behind_another_time_is_not_for_the_first(owner, models):
    owner.say("/submit", attached=MINE)
    owner.ask("out in March, please", "approve", when="2099-03-04T09:00")
    models.will(calls("move_send", piece=1, when="2099-03-06T09:00"), "To which?")
    owner.app.accept(Message("terminal", "@coordinator no, on the sixth"))
    owner.say("yes")
    assert owner.piece().state == "waiting"
    [question] = owner.app.memory.conversation.open_questions(9e99, 5)
    assert "6 March 2099" in question.text


def test_a_post_that_was_held_for_a_change_that_fails_is_said_to_be_off_the_schedule(owner, models):
    owner.draft()
    owner.say("approve for 2099-03-04 at 9")
    models.will(calls_all(calls("unschedule", piece=1), calls("revise", piece=1, feedback="warmer")))
    with mock.patch.object(Reviser, "revised", side_effect=InputError("I could not tell which words.")):
        told = owner.say("@coordinator make it warmer")
    assert "is not scheduled" in told.text and owner.piece().state == "waiting"
    assert "4 March 2099" in owner.press(told.id, "Schedule it as it is").text and not owner.posts


def test_a_move_goes_by_the_articles_time_and_keeps_a_channels_gap(owner):
    with outlet(owner, "smtp"):
        owner.say("/submit", attached=MINE)
        owner.say("approve newsletter for 2099-03-05 at 9")
        owner.say("approve for 2099-03-04 at 9")
        asked = owner.ask("push it to the tenth", "move_send", piece=1, when="2099-03-10T09:00").text
        assert "it goes out on Wednesday 4 March" in asked and "newsletter follows on Wednesday 11 March" in asked
        owner.say("yes")
        due = {release.destination: release.due_at for release in owner.app.memory.releases.in_state("approved")}
        assert due["newsletter"] - due["blog"] == 86_400
