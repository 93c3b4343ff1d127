import json
import random
import re
import time
from email.utils import formatdate

import pytest

from masthead.settings import parse_settings
from tests.fakes.loopback import Response
from tests.fakes.models import calls, reading
from tests.owner import NOTE, ROOT, json_lines

TEXT = "The hall has announced a new season of evening events for the people of the town."
WRITES = "steps: [{upkeep: scout}, {upkeep: curate}, {upkeep: write_top_story}]\n"
STANDING = WRITES + "approve: {destinations: blog, daily_maximum: 1}\n"
CALENDAR = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
DTSTART:20200101T190000Z
RRULE:FREQ=WEEKLY
SUMMARY:Open rehearsal of the music society
LOCATION:Town hall
END:VEVENT
BEGIN:VEVENT
UID:2
CLASS:PRIVATE
DTSTART:20200101T190000Z
RRULE:FREQ=WEEKLY
SUMMARY:Dentist
END:VEVENT
BEGIN:VEVENT
UID:3
SUMMARY:No start
END:VEVENT
END:VCALENDAR"""


def model(request):
    """Keeps what names a category, and writes from what it read."""
    task = request["messages"][-1]["content"][-1]["text"]
    if task.startswith("Story:"):
        category = next((name for name in ("music", "film", "art") if name in task), "")
        marks = dict.fromkeys(("significance", "timeliness", "substance"), 2) | {
            "significance": 2 + (category == "music")
        }
        return {"reason": "On the beat.", "verdict": "keep" if category else "skip", "category": category} | marks
    return (
        "It was a steady week. We wrote 999 pieces. That is a lot."
        if "desk's figures" in task
        else f"# A new season\n\n{TEXT}"
    )


@pytest.fixture
def news(owner, site, models):
    """Call it with headlines to put them in the feed."""
    models.otherwise, items = model, []
    owner.configure(
        allowed_hosts=["127.0.0.1"],
        beat={"about": "culture", "categories": "music, film, art", "feeds": [f"{site.url}/feed"], "deny": "casino"},
    )

    def feed(request):
        if request.headers.get("If-None-Match") == str(len(items)):
            return Response(status=304)
        return Response(
            f"<rss version='2.0'><channel><title>T</title>{''.join(items)}</channel></rss>",
            headers={"ETag": len(items)},
        )

    def add(*titles, summary=TEXT, age=0):
        for title in titles:
            url = site.add_article(f"/{len(items)}", title, TEXT)
            date = formatdate(time.time() - age)
            items.append(
                f"<item><title>{title}</title><link>{url}</link><description>{summary}</description><pubDate>{date}</pubDate></item>"
            )

    site.pages["/feed"] = add.feed = feed
    return add


def run(owner, recipe="newsroom"):
    done = owner.app.team.schedule.run_now(recipe)
    assert done.status == "ok", done.detail
    return owner.notices()


def test_it_is_off_until_a_beat_is_described_in_chat(owner):
    assert run(owner) == run(owner, "weekly-review") == []
    owner.ask("@coordinator I cover jazz in Lisbon", "set_beat", about="jazz in Lisbon")
    for text in ("yes", "follow http://127.0.0.1/feed", "yes"):
        owner.say(text)
    beat = parse_settings(owner.read("masthead.yaml"), {}).beat
    assert (beat.about, beat.feeds) == ("jazz in Lisbon", ["http://127.0.0.1/feed"])


def test_free_filters_then_the_gate_then_a_pitch_that_becomes_a_draft(owner, models, news):
    news(
        "Quartet brings new music to the hall",
        "Quartet brings new music to hall",
        "A film returns",
        "Roadworks",
        "Casino music night",
    )
    news("Old music", age=9 * 86_400)
    news("Thin music", summary="")
    news(
        "Neue music im Saal",
        summary="Der Saal hat eine neue Spielzeit mit Abendveranstaltungen für die Menschen der Stadt angekündigt.",
    )
    [pitches] = run(owner)
    assert len(models.received) == 3
    assert "1. **Quartet brings new music to the hall** (music, 2 sources)" in pitches and "2. **A film" in pitches
    draft = owner.say("1")
    assert draft.kind == "draft" and models.prompt().count("<excerpt ") >= 2
    news("Quartet brings its new music to the hall")
    models.received.clear()
    assert run(owner) == run(owner) == [] and not models.received


def test_calendars_github_and_searches_and_a_dead_source(owner, models, site, news):
    repository = {
        "full_name": "a/b",
        "description": "A film index",
        "html_url": f"{site.url}/r",
        "stargazers_count": 90,
    }
    site.pages |= {
        "/c.ics": Response(CALENDAR),
        "/search/repositories": Response({"items": [repository]}),
        "/search": Response({"results": []}),
    }
    sources = {
        "calendars": [f"{site.url}/c.ics", f"{site.url}/secret.ics"],
        "github_topics": "film",
        "trusted_sites": {"music": "a.example", "film": "b.example"},
    }
    owner.configure(
        web_search="auto", searxng_url=site.url, beat={"about": "culture", "categories": "music, film"} | sources
    )
    owner.add_secrets(GITHUB_API_URL=site.url)
    dead, pitches = run(owner)
    assert "404" in dead and "secret" not in dead
    assert pitches.count("Open rehearsal") == 1 and "a/b" in pitches and "Dentist" not in str(models.requests)
    assert sum("site%3A" in request.path for request in site.received) == 2


@pytest.fixture
def standing(owner, news):
    owner.write("recipes/auto.yaml", STANDING)
    news("Quartet plays music", "A film returns")


def test_a_standing_approval_releases_clean_drafts_up_to_its_maximum(owner, standing):
    assert "Published" in run(owner, "auto")[-1]
    assert owner.app.memory.releases.on_the_blog(1).memo["standing_approval"] == "auto"
    assert "maximum is reached" in run(owner, "auto")[-1] and len(owner.posts) == 1


def test_it_does_not_cover_a_piece_that_the_owner_added_to(owner, models, site, standing):
    site.pages["/0"] = site.pages["/1"] = Response("", 404)
    run(owner, "auto")
    models.will(calls("add_material"), reading(), "# Sundays\n\nFor two years I only baked on Sundays.")
    owner.say(NOTE)
    assert owner.piece().state == "waiting" and not owner.posts


def test_a_json_feed_item_without_an_address_is_kept(owner, site, news):
    item = {"title": "New music", "url": None, "summary": TEXT}
    site.pages["/feed"] = Response({"title": "T", "items": [item]})
    assert "New music" in run(owner)[0]
    assert owner.say("/beat").kind == owner.say("/follow").kind == "error"


def test_it_does_not_cover_a_finding(owner, models, standing):
    models.otherwise = lambda request: (
        {"sentences": []}
        if "corrected" in str(request)
        else model(request)
        if "Story:" in str(request)
        else "# T\n\nSome 73% agree."
    )
    assert "has a problem" in run(owner, "auto")[-1] and not owner.posts


def test_a_change_from_chat_suspends_it(owner, standing):
    owner.write("recipes/auto.yaml", STANDING.replace("[{", "[{agent: blog, tool: list_posts}, {"))
    for text in ("rename blog to site", "yes", "yes"):
        owner.say(text)
    assert "suspends it" in run(owner, "auto")[-1] and not owner.posts


def test_a_month_with_faults(owner, models, site, news, monkeypatch):
    chance, start, clock = random.Random(1), time.time(), time.time
    owner.write("recipes/auto.yaml", WRITES)
    owner.write("recipes/review.yaml", "steps: [{upkeep: reflect}]")
    told, idle_calls = [], 0
    for day in range(28):
        monkeypatch.setattr("time.time", lambda day=day: clock() + day * 86_400)
        quiet, broken = 10 <= day < 20, day in (3, 22)
        if not quiet:
            news(
                *(
                    f"{name} w{chance.random()} v{chance.random()}".replace("0.", "")
                    for name in ("music", "music", "film", "art")
                )
            )
        site.pages["/feed"] = Response("", 500) if broken else news.feed
        before = len(models.received)
        told += run(owner, "auto")
        idle_calls += (len(models.received) - before) * (day == 19)
        if day % 7 == 6:
            told += run(owner, "review")
        assert owner.app.memory.trace.cost_since(start + day * 86_400) < 3
    written = owner.app.memory.stories.in_state("written")
    assert len({story.piece for story in written}) == len(written) > 15
    assert {story.category for story in written} == {"music", "film", "art"}
    assert sum("answered 500" in text for text in told) == 2 and idle_calls == 0
    review = next(text for text in told if "The week at the desk" in text)
    assert "steady week" in review and "999" not in review and "a lot" not in review
    assert re.search("weighted 1.3 .*film, art", review)


def test_the_example_beats_load():
    assert all(parse_settings(path.read_text(), {}).beat.about for path in ROOT.glob("examples/beats/*.yaml"))


def test_the_public_feeds_are_read(masthead, public_data):
    for row in map(json.loads, (public_data / "feeds-dev.jsonl").read_text().splitlines()):
        [feed] = json_lines(masthead("read", public_data / row["file"], "--json")[1])
        assert (feed["title"], len(feed["entries"]), feed["entries"][0]["link"]) == (
            row["title"],
            row["entries"],
            row["first_link"],
        )
