"""A post, a thread or a newsletter issue with no article behind it; and what a channel keeps through an edit."""

from dataclasses import replace

import pytest

from tests.fakes.loopback import Drop, Response
from tests.fakes.models import calls, reading
from tests.outlets import outlet
from tests.owner import ARTICLE, NOTE

POSTS = ["For two years I only baked on Sundays.", "Then I put the dough in the fridge.", "Now it takes 15 minutes."]
THREAD = "# Cold dough\n\n" + "\n\n---\n\n".join(POSTS)


def written_for(owner, channel, text=THREAD, **more):
    owner.models.will(calls("write_for_channel", channel=channel, as_thread=True, **more), reading(), text)
    return owner.say(f"@writer {NOTE}")


def at_post(number, server, mishap):
    """Once only."""
    mishaps = [mishap]
    return lambda: mishaps.pop()() if mishaps and len(server.posts) == number else None


def drop():
    raise Drop


@pytest.mark.parametrize("channel", ["mastodon", "bluesky", "telegram"])
def test_a_thread_goes_to_its_channel_alone_and_once(owner, channel):
    with outlet(owner, channel) as server:
        assert f"only to {channel}, as 3 posts" in written_for(owner, channel).text
        assert "no such post" in owner.say("approve blog").text
        assert "Published" in owner.say("approve").text
        owner.say("/approve #1")
        assert len(server.posts) == 3 and not owner.posts and owner.piece().state == "published"
        assert "only there" in owner.say("/revise #1 shorter").text


def test_each_post_answers_the_one_before(owner):
    with outlet(owner, "mastodon") as server:
        written_for(owner, "mastodon")
        owner.say("approve")
        statuses = list(server.items.values())
        assert [status["in_reply_to_id"] for status in statuses] == [None, statuses[0]["id"], statuses[1]["id"]]


@pytest.mark.parametrize("channel", ["mastodon", "bluesky"])
def test_a_thread_that_is_cut_off_goes_on_where_it_stopped(owner, channel):
    with outlet(owner, channel) as server:
        server.after = at_post(1, server, drop)
        server.before = at_post(2, server, lambda: Response({"error": "no"}, 422))
        written_for(owner, channel)
        assert "post 3 of 3" in owner.say("approve").text and server.posts == POSTS[:2]
        owner.restart()
        owner.say("approve")
        assert server.posts == POSTS and owner.piece().state == "published"


def test_a_post_made_from_a_piece_links_to_it(owner):
    owner.configure(blog_url="https://blog.example", paste_channels=["x"])
    owner.draft()
    owner.say("approve")
    written_for(owner, "x", f"# Dough\n\n{POSTS[0]}", from_piece=1)
    assert "<made_from" in owner.models.prompt()
    assert f"{POSTS[0]}\n\nhttps://blog.example/cold-dough/" in owner.say("approve").text


def test_what_a_piece_must_not_name_stays_out_of_a_post_made_from_it(owner):
    owner.configure(paste_channels=["x"])
    owner.draft()
    piece = owner.piece()
    owner.app.memory.pieces.move(piece, piece.state, brief=replace(piece.brief, unmentionable=["Acme"]))
    written_for(owner, "x", f"# Dough\n\n{POSTS[0]}", from_piece=1)
    assert owner.piece(2).brief.unmentionable == ["Acme"]


def test_a_newsletter_issue_is_mailed_and_not_put_on_the_blog(owner):
    with outlet(owner, "smtp") as server:
        written_for(owner, "newsletter", ARTICLE)
        owner.say("approve all")
        assert [mail["Subject"] for mail in server.posts] == ["Cold dough"] and not owner.posts


def test_a_channel_that_is_not_set_up_is_refused(owner):
    assert "not set up" in owner.say("/post mastodon we are shut on Friday").text


def test_posts_are_written_again_only_when_what_they_rest_on_changes(owner, models):
    def written():
        return sum(b"suits_channel" in request.body for request in models.routine)

    owner.configure(blog_url="https://blog.example", paste_channels=["x", "linkedin"])
    owner.draft()
    owner.ask("a warmer end", "revise", '<p n="6">It takes 15 minutes of work.</p>')
    assert written() == 2
    owner.say("x: We get bread in 15 minutes.")
    [send] = [r.id for r in owner.app.memory.releases.channels_offered(1) if r.destination == "linkedin"]
    owner.say(f"/skip {send}")
    owner.ask("a new start", "revise", '<p n="2">One night in March I put the dough in the fridge.</p>')
    text = owner.say('replace "15 minutes" with "20 minutes"').text
    assert written() == 2 and "**x**: We get bread in 20 minutes." in text and "linkedin" not in text


def test_the_owners_own_letter_is_mailed_as_it_is_and_can_still_go_on_the_blog(owner):
    letter = "# Spring dates\n\nHello all. We open on 4 May."
    with outlet(owner, "smtp") as server:
        owner.models.will(calls("submit", channel="newsletter"))
        assert "only to newsletter" in owner.say("for the list alone, unchanged", attached=letter).text
        owner.say("approve")
        assert "We open on 4 May." in server.posts[0].get_body("plain").get_content() and not owner.posts
        owner.say("/submit", attached=letter)
        owner.say("approve")
        assert owner.posts and len(server.posts) == 1


def test_a_kept_idea_becomes_a_newsletter_and_is_no_idea_any_more(owner):
    with outlet(owner, "smtp"):
        owner.say(f"/idea {NOTE}")
        shown = owner.ask(
            "make that one a mail", "write_for_channel", reading(), ARTICLE, channel="newsletter", from_piece=1
        )
        assert shown.piece == 1 and "only to newsletter" in shown.text and "#1" not in owner.say("/ideas").text
