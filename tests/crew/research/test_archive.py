"""The posts that were there before Masthead."""

import os
import time

import pytest

from crew.actions.posts import ListPosts
from crew.checking.sentences import sentences_by_line
from tests.fakes.loopback import Response
from tests.fakes.models import calls, calls_all, reading
from tests.outlets import outlet
from tests.owner import ARTICLE, NOTE

BLOG = "https://blog.example/posts"
SHED = (
    "---\ntitle: The leaning shed\ndate: 2019-05-06\nauthor: Me\ntags: [garden, diy]\n---\n\nThe shed cost 40 pounds.\n"
)


def post(owner, name, title, date, text, more=""):
    return owner.write(f"site/content/posts/{name}.md", f"---\ntitle: {title}\ndate: {date}\n{more}\n---\n\n{text}\n")


@pytest.fixture
def blogger(owner):
    owner.configure(blog_url=BLOG)
    owner.write("site/content/posts/shed.md", SHED)
    post(owner, "rye", "Rye in the fridge", "2021-02-03", "I proved rye sourdough in the fridge.", "tags: [baking]")
    post(owner, "secret", "Unfinished shed", "2022-01-01", "Zqdraft shed.", "draft: true")
    post(owner, "later", "Next year's shed", "2999-01-01", "Zqfuture shed.")
    return owner


def test_old_posts_are_found_and_listed_but_no_draft_and_nothing_still_to_come(blogger):
    found = blogger.say("/written shed").text
    assert f"“The leaning shed”, 2019-05-06 (garden, diy): {BLOG}/shed/" in found and "Zq" not in found
    assert blogger.say("/posts").text.startswith("2 published, newest first:\n- “Rye")
    for only_the_shed in ("/posts 2019", "/posts DIY"):
        assert blogger.say(only_the_shed).text.startswith("1 published, newest first:\n- “The leaning shed”")
    assert "garden" in blogger.say("/posts knitting").text


def test_the_archive_follows_the_folder(blogger):
    blogger.say("/posts")
    (blogger.home.path / "site/content/posts/shed.md").unlink()
    post(blogger, "rye", "Rye in the fridge", "2021-02-03", "Now it is about spelt.")
    assert "Rye in the fridge" in blogger.say("/written spelt").text
    assert "None of your 1 post" in blogger.say("/written shed").text


def test_a_follow_up_links_to_the_post_that_it_draws_on_and_takes_the_sites_tags(blogger, models):
    article = f"{ARTICLE}\n\nAs told in Rye in the fridge, I proved rye sourdough in the fridge."
    models.will(reading(queries=["rye sourdough fridge"]), article, {"site_tags": ["baking"]})
    assert not blogger.say(NOTE).text.count("Problem")
    assert "baking, " in models.prompt()
    blogger.say("approve")
    published = blogger.posts["cold-dough.md"]
    assert f"[Rye in the fridge](<{BLOG}/rye/>)" in published and "baking" in published


def test_a_round_up_reads_the_posts_that_it_is_given(blogger, models):
    blogger.say("/posts")
    wanted = calls("start_piece", idea="My year", posts=[f"{BLOG}/shed/", "Rye in the fridge"])
    models.will(wanted, reading(), "# Looking back\n\nThe shed cost 40 pounds. I proved rye sourdough in the fridge.")
    blogger.say("@writer a round-up of those two please")
    blogger.say("approve")
    published = blogger.posts["looking-back.md"]
    assert f"[The leaning shed](<{BLOG}/shed/>)" in published and f"(<{BLOG}/rye/>)" in published


def test_the_owners_tags_take_the_sites_spelling(blogger):
    blogger.say("/submit", attached="# Mine\n\nText.")
    assert "the tags: diy, wood. No post has these yet: wood." in blogger.say("/tags DIY, Wood").text


def test_an_old_post_is_updated_only_on_approval_and_only_where_it_was_changed(blogger, models):
    change = calls("replace_text", piece=1, old="40", new="45")
    models.will(calls("open_post", post="leaning shed"), change)
    assert blogger.say("@blog in the shed post it was 45, not 40").kind == "draft"
    assert blogger.posts["shed.md"] == SHED
    assert f"{BLOG}/shed/" in blogger.say("approve").text
    assert blogger.posts["shed.md"] == SHED.replace("40", "45")
    assert blogger.say("/posts").text.count("shed”") == 1


def test_an_edit_made_on_the_blog_is_never_overwritten_and_is_taken_up_when_the_post_is_opened_again(blogger):
    blogger.say("/update The leaning shed")
    blogger.say('/replace #1 "40" with "45"')
    blogger.write("site/content/posts/shed.md", edited := f"{SHED}\nIt fell.\n")
    assert "will not overwrite" in blogger.say("approve").text
    for text in ("/update The leaning shed", '/replace #1 "40" with "45"', "approve"):
        blogger.say(text)
    assert blogger.posts["shed.md"] == edited.replace("40", "45")


def test_the_owner_is_asked_which_post_they_mean(blogger):
    post(blogger, "second", "Leaning beans", "2020-01-01", "They stand.")
    assert "Which post?" in blogger.say("/update leaning").text
    blogger.say("2")
    assert blogger.piece().title == "The leaning shed"


def test_any_blog_is_known_by_its_feed_and_keeps_the_posts_that_drop_out_of_it(owner, site):
    def feed(*names):
        items = (
            f"<item><title>On {n}</title><link>/{n}</link><description>I keep {n}.</description></item>" for n in names
        )
        site.pages["/feed"] = Response(f"<rss version='2.0'><channel>{''.join(items)}</channel></rss>")

    owner.configure(blog_feed=f"{site.url}/feed")
    feed("bees")
    assert f"{site.url}/bees" in owner.say("/written bees").text
    feed("hens")
    owner.app.team.library.refresh(["feed"])
    assert owner.say("/posts").text.startswith("2 published")
    assert "only from blog_feed" in owner.say("/update On hens").text


def test_notes_are_found_by_alias_tag_and_date_and_listed_by_when_they_came(owner, models):
    owner.configure(never_publish=["Journal"])
    owner.write("notes/Journal/Zqname.md", "New.")
    old = owner.write(
        "notes/Hive.md", "---\naliases: [Apiary]\ntags: [outdoors]\ndate: 2020-03-04\n---\nIt hums. #to/do"
    )
    os.utime(old, (time.time() - 30 * 86_400,) * 2)
    owner.app.team.library.refresh()
    for query in ("apiary", "outdoors", "March 2020"):
        assert [hit.place for hit in owner.app.team.library.search(query, 1)] == ["Hive.md"]
    for wanted, listed, not_listed in (({"days": 7}, "Bread", "Hive"), ({"tag": "to/do"}, "Hive", "Bread")):
        models.will(calls("list_notes", **wanted), "Here.")
        owner.say("@research ?")
        result = str(models.received[-1].json["messages"][-1])
        assert listed in result and not_listed not in result and "Zq" not in result


def test_a_large_model_is_told_which_posts_fit_and_goes_on_with_the_change(blogger, models):
    post(blogger, "second", "Leaning beans", "2020-01-01", "I recieve them.")
    mend = calls("replace_text", piece=1, old="recieve", new="receive")
    models.will(calls("open_post", post="leaning"), calls("open_post", post="archive/second.md"), mend)
    blogger.say("@blog a word is misspelt in the leaning one")
    assert "archive/shed.md is “The leaning shed”" in models.prompt()
    assert blogger.version().body == "I receive them."


def test_a_link_and_a_new_title_in_one_message_make_one_version(blogger, models):
    blogger.draft()
    models.will(calls_all(calls("set_title", title="Slow"), calls("link_to_post", post="leaning shed")))
    blogger.say("@writer call it Slow and link to the shed")
    version = blogger.version()
    assert (version.number, version.title, version.problems) == (2, "Slow", [])
    assert f"[The leaning shed]({BLOG}/shed/)" in version.body


def test_a_new_title_neither_checks_an_old_post_nor_moves_it(blogger, models):
    blogger.write("site/hugo.toml", 'baseURL = "https://blog.example/"\n[permalinks]\nposts = "/:title/"')
    models.will(calls("open_post", post="leaning shed"), calls("set_title", piece=1, title="Fallen Over"))
    assert "I add its address" in blogger.say("@blog call the shed post Fallen Over").text
    assert "/the-leaning-shed/" in blogger.say("approve").text
    assert "url: /the-leaning-shed/" in blogger.posts["shed.md"] and "Fallen Over" in blogger.posts["shed.md"]


def test_a_change_starts_from_the_post_as_it_was_last_edited_on_the_blog(blogger, models):
    blogger.say("/update The leaning shed")
    blogger.write("site/content/posts/shed.md", edited := f"{SHED}\nIt fell.\n")
    blogger.ask("@blog it was 45 pounds", "replace_text", piece=1, old="40 pounds", new="45 pounds")
    blogger.say("approve")
    assert blogger.posts["shed.md"] == edited.replace("40", "45")


def test_tags_and_an_edit_in_one_message_end_in_one_draft_and_one_question(blogger, models):
    tags = calls("set_post_details", piece=1, tags=["garden", "diy", "wood"], categories=["Projects"])
    models.will(calls("open_post", post="shed"), calls_all(tags, calls("replace_text", piece=1, old="40", new="45")))
    replies = blogger.replies("@blog tag the shed post wood too, file it under Projects, and it was 45")
    assert [(reply.kind, reply.version) for reply in replies if reply.buttons] == [("draft", 2), ("question", 2)]
    blogger.say("yes")
    assert all(part in blogger.posts["shed.md"] for part in ("wood", "categories:", "Projects", "45 pounds"))


def test_a_question_about_one_piece_comes_back_once_the_other_is_settled(blogger, models):
    blogger.say("/update The leaning shed")
    blogger.say("/submit", attached="# Mine\n\nText.")
    models.will(calls_all(calls("set_post_details", piece=1, tags=["wood"]), calls("set_title", piece=2, title="Ours")))
    blogger.say("@blog tag the shed wood, and call the other Ours")
    assert blogger.say("yes").piece == 2
    assert any(reply.text.startswith("Publish #1") for reply in blogger.replies("yes"))


def test_a_small_model_opens_the_old_post_that_a_change_is_meant_for(blogger, models):
    blogger.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    assert "What should change in #1 “The leaning shed”" in blogger.say("make my shed post shorter").text


def test_an_old_posts_hidden_comments_stay_in_its_file_and_reach_no_model(owner, models):
    body = "<!-- zebra -->\n\nThe shed cost 40 pounds. %% okapi %% It leans.\n\n<!-- todo: photo -->\n\nI like it."
    file = owner.write("site/content/posts/shed.md", f"---\ntitle: The shed\ndate: 2019-05-06\n---\n\n{body}\n")
    for text in ("/update shed", 'replace "40 pounds" with "forty-five whole pounds"', "approve"):
        owner.say(text)
    assert body.replace("40 pounds", "forty-five whole pounds") in file.read_text()
    assert "zebra" not in owner.version().body + models.everything_shown()


def test_a_day_that_opens_an_entry_is_kept_and_a_lists_numbers_are_not(owner):
    owner.write("notes/Deník.md", "28. prosince jsem viděl mlhovinu.\n\n1. Okulár\n2. Stativ\n")
    owner.app.team.library.refresh()
    found = " ".join(hit.text for word in ("mlhovinu", "Stativ") for hit in owner.app.team.library.search(word, 1))
    assert "28. prosince" in found and "Stativ" in found and "2. Stativ" not in found
    assert sentences_by_line("Vyšlo to 9. 1. v noci. Pak nic.") == ["Vyšlo to 9. 1. v noci.", "Pak nic."]


def test_a_count_of_years_is_no_year_to_list_posts_by():
    assert ListPosts(year=30).put_right("it was 30 years").year == 0
    assert ListPosts(year=2026).put_right("what went out in 2026?").year == 2026


def test_a_correction_to_an_old_post_is_not_announced(blogger):
    with outlet(blogger, "smtp") as service:
        for text in ("/update The leaning shed", '/replace #1 "40" with "45"', "approve all"):
            blogger.say(text)
        assert "45" in blogger.posts["shed.md"] and not service.posts
        assert not blogger.app.memory.releases.in_state("offered", "approved")
