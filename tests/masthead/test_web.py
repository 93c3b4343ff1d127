import json
import re
import time
from datetime import datetime, timedelta

import pytest

from crew.editorial.presentation import as_file
from masthead.web import chat, forms, overview, piece, team
from tests.browsing import log_in, press, visitor
from tests.fakes.models import calls, calls_all, corrections, reading
from tests.owner import ARTICLE, NOTE, eventually
from tests.serving import serving

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def server(owner):
    with serving(owner) as running:
        yield running


@pytest.fixture
def desk(owner, server):
    with visitor(server) as client:
        log_in(client, owner.app)
        yield client


def approve(desk, version=1, headers=None, **fields):
    return desk.post("/pieces/1/approval", data={"version": version, **fields}, headers=headers)


def act(desk, name, fields=None, **arguments):
    typed = {f"with.{field}": text for field, text in (fields or {}).items()}
    order = json.dumps({"name": name, "arguments": {"piece": 1} | arguments})
    return desk.post("/act", data={"order": order, "back": "/pieces/1", **typed}).text


def test_every_route_but_health_refuses_a_visitor(owner, server):
    owner.draft()
    routes = [route for pages in (overview, piece, chat, forms, team) for route in pages.routes.routes]
    requests = [(method, route.path.format(number=1, name="a.png")) for route in routes for method in route.methods]
    with visitor(server) as client:
        for method, path in [*requests, ("POST", "/logout"), ("GET", "/login"), ("GET", "/docs")]:
            response = client.request(method, path, data={"action": "approve", "version": 1})
            assert response.status_code == 401 and "Cold dough" not in response.text, path
        assert client.get("/healthz").status_code == 200
    assert len(requests) > 10 and not owner.posts


def test_a_link_works_once_and_not_for_long(owner, models, server, monkeypatch):
    first = re.search(r"code=(\w+)", owner.say("/desk").text)[1]
    models.will("Hello.")
    owner.say("hello")
    assert first not in str(models.received)
    with visitor(server) as client:
        assert client.get("/login", params={"code": first}).status_code == 200
        assert client.post("/login", data={"code": first}).url.path == "/"
        unused = owner.app.team.logins.link().partition("=")[2]
        client.post("/logout")
        assert client.post("/login", data={"code": unused}).status_code == 401
        assert client.get("/").status_code == client.post("/login", data={"code": first}).status_code == 401
        second = owner.app.team.logins.link().partition("=")[2]
        later = time.time() + 16 * 60
        monkeypatch.setattr(time, "time", lambda: later)
        assert client.post("/login", data={"code": second}).status_code == 401


def test_other_sites_and_names_are_refused(owner, desk):
    owner.draft()
    for origin in ("http://127.0.0.1:1", "null", ""):
        assert approve(desk, headers={"Origin": origin}).status_code == 403
    assert desk.get("/", headers={"Host": "desk.example"}).status_code == 400
    owner.configure(desk_url="https://desk.example")
    assert "<https://desk.example/login" in owner.say("/desk").text
    assert desk.get("/", headers={"Host": "desk.example"}).status_code == 200
    assert owner.piece().state == "waiting"


def test_markup_shows_as_text_and_no_remote_image_is_loaded(owner, desk):
    article = (
        f"# {MARKUP}\n\n**Bold.** {MARKUP} ![x](https://a.example/x.png) [y](javascript:alert(1))\n\n|a|\n|-|\n|b|"
    )
    desk.post("/chat", data={"text": "/submit"}, files={"files": ("../post.md", article)})
    owner.draft(note=f"{NOTE} {MARKUP}")
    for path in ("/", "/chat", "/pieces/1", "/pieces/2", f"/team?message={MARKUP}"):
        html = desk.get(path).text
        assert "&lt;script&gt;alert" in html and MARKUP not in html, path
        assert 'src="http' not in html and 'href="javascript' not in html
    assert "<strong>Bold.</strong>" in (html := desk.get("/pieces/1").text) and ">b</span></td>" in html


def test_an_approval_is_for_the_version_on_the_screen(owner, desk):
    owner.draft()
    owner.say('replace "better" with "best"')
    assert "is now at version 2" in approve(desk).text and not owner.posts
    assert "not rejected" in act(desk, "reject", version=1)
    page = desk.post("/pieces/1", data={"action": "edit", "version": 1, "text": "# Mine\n\nHours of typing."}).text
    assert "Not saved" in page and "Hours of typing." in page and owner.piece().version == 2
    assert "Go back to this version" in desk.get("/pieces/1?version=1").text
    assert desk.get("/pieces/1?version=9").status_code == desk.get("/pieces/9").status_code == 400


def test_a_scheduled_piece_is_in_the_calendar_and_a_bad_time_publishes_nothing(owner, desk):
    owner.draft()
    for at in ("", "8", "2020-01-01T08:00"):
        assert approve(desk, is_scheduled=True, at=at).is_error
    day = datetime.now() + timedelta(days=40)
    approve(desk, is_scheduled=True, at=f"{day:%Y-%m-%d}T08:05")
    assert f"{day:%a %d %b %Y}, 08:05 CE" in desk.get("/").text and not owner.posts


def test_a_yes_answers_what_is_on_the_screen_from_whichever_door(owner, models, desk):
    models.will(reading(), ARTICLE)
    desk.post("/chat", data={"text": NOTE})
    eventually(lambda: "version 1" in desk.get("/chat").text)
    owner.say("/beat jazz in Lisbon")
    last = re.search(r'name="from_elsewhere" value="(\d+)', desk.get("/chat").text)[1]
    desk.post("/chat", data={"text": "yes", "from_elsewhere": last})
    assert "jazz" in owner.read("masthead.yaml") and owner.piece().state == "waiting"


@pytest.mark.parametrize("order", ["{", "[]", '{"name": "fly"}', '{"name": "approve", "arguments": {"piece": "x"}}'])
def test_a_button_that_is_not_the_desks_does_nothing(owner, desk, order):
    owner.say("/submit", attached="# Mine\n\nHello.")
    page = desk.post("/act", data={"order": order, "label": "Go"}).text
    assert re.search("not one of mine|no action fly|does not fit", page) and not owner.posts


def test_a_channel_can_be_left_out(owner, models, desk):
    owner.configure(paste_channels=["x"], blog_url="https://blog.example")
    models.otherwise = lambda request: {"x": "Cold dough."}
    owner.draft()
    page = desk.get("/pieces/1").text
    assert "Approve for x" in page
    page = press(desk, page, "Leave it out")
    assert "is left out" in page and "Approve for x" not in page


@pytest.mark.parametrize(("own", "outline"), [("", "the fridge"), ("5 reasons to wait", "5 reasons to wait")])
def test_an_angle_and_its_sources_are_picked_on_one_screen(owner, models, desk, own, outline):
    owner.configure(angles="always")
    angles = [{"headline": name, "outline": ["the fridge"], "sources": [1]} for name in ("Slow bread", "Night shift")]
    models.will(reading(), {"angles": angles}, "# Night shift\n\nFor two years I only baked on Sundays.")
    owner.say(NOTE)
    assert "notes/Bread.md" in desk.get("/pieces/1").text
    desk.post("/pieces/1/angle", data={"angle": 2, "own": own})
    eventually(lambda: owner.piece().version)
    assert owner.piece().brief.outline == [outline] and (own or owner.piece().brief.title == "Night shift")
    assert all(excerpt.is_owners for excerpt in owner.app.memory.pieces.excerpts(owner.piece()))


def test_a_roster_edit_shows_what_would_break_before_it_is_saved_and_can_be_undone(owner, desk):
    before = owner.read("agents.yaml")
    page = desk.post("/team", data={"title": "Roster", "text": before.replace("search_notes", "serch_notes")}).text
    assert "This would break" in page and "[serch_notes" in page.partition("<textarea")[2]
    assert owner.read("agents.yaml") == before
    page = desk.post("/team", data={"title": "Persona", "text": "- Write plainly.\r\n"}).text
    page = press(desk, page, "Apply")
    assert owner.read("data/persona.md") == "- Write plainly.\n"
    press(desk, page, "Undo")
    assert "plainly" not in owner.read("data/persona.md")
    assert "<strong>@research</strong>" in desk.get("/team", params={"message": "research sourdough"}).text


def test_a_job_runs_now_and_spending_is_shown(owner, desk):
    owner.draft()
    desk.post("/jobs", data={"name": "newsroom"})
    page = eventually(lambda: ": ok" in (text := desk.get("/jobs").text) and text)
    assert f"${owner.app.memory.trace.cost_since(0):.3f}</title>" in page


def test_a_decision_here_shows_in_telegram(owner, telegram):
    owner.draft()
    with serving(owner) as server, visitor(server) as client:
        log_in(client, owner.app)
        approve(client)
        eventually(lambda: any("At the desk: Published" in message["text"] for message in telegram.sent))


def edit_on_the_team_page(desk, page, title, text):
    """Sends the form of a page that was opened earlier, and says yes to its question."""
    opened = re.search(rf"""name="opened" value='([^']*)'><button name="title" value="{title}""", page)[1]
    answer = desk.post("/team", data={"title": title, "text": text, "opened": opened})
    if ">Apply</button>" in answer.text:
        press(desk, answer.text, "Apply")
    return answer.text


def test_an_edit_from_an_old_page_keeps_lines_added_since(owner, desk):
    owner.say("/remember I live in Leeds")
    page = desk.get("/team").text
    owner.say("/remember my cat is called Moss")
    edit_on_the_team_page(desk, page, "Facts", "- I live in York.\r\n")
    assert sorted(owner.read("data/facts.md").splitlines()) == ["- I live in York.", "- My cat is called Moss."]


def test_a_clash_with_a_later_edit_saves_nothing_and_keeps_the_typing(owner, desk):
    page, roster = desk.get("/team").text, owner.read("agents.yaml")
    owner.edit_roster("priority: 10", "priority: 11")
    answer = edit_on_the_team_page(desk, page, "Roster", roster.replace("priority: 10", "priority: 12"))
    assert "Nothing was saved" in answer and "priority: 12" in answer and "priority: 11" in owner.read("agents.yaml")


def test_emptying_the_roster_can_be_undone(owner, desk):
    owner.edit_roster("priority: 10", "priority: 11")
    roster = owner.read("agents.yaml")
    edit_on_the_team_page(desk, desk.get("/team").text, "Roster", "")
    assert owner.read("agents.yaml") == ""
    owner.say("/undo")
    assert owner.read("agents.yaml") == roster


def test_pieces_are_found_by_their_current_words_and_listed_by_activity(owner, desk):
    for title in ("Bees", "Crêpes"):
        owner.say("/submit", attached=f"# {title}\n\nAll about {title.lower()} and zithers.")
    owner.say("/idea a post on quinces")
    owner.say('/replace #1 "zithers" with "harps"')

    def listed(**query):
        return re.findall(r'class="headline" href="/pieces/(\d)', desk.get("/", params=query).text)

    assert listed() == ["1", "2", "3"] and listed(shelf="Ideas for later") == listed(q="quince") == ["3"]
    assert listed(q="zither") == listed(q="crepe") == ["2"] and listed(q='"harp* (') == ["1"]


def test_a_version_is_compared_with_its_parent_or_with_any_other(owner, desk):
    owner.draft()
    for words in ('replace "better" with "best"', "go back to version 1", 'replace "in March" with "last March"'):
        owner.say(words)
    assert re.findall("<ins>(.*?)</ins>", desk.get("/pieces/1").text) == ["last "]
    assert len(re.findall("<ins>", desk.get("/pieces/1?against=2").text)) == 2


def test_each_destination_keeps_its_card(owner, models, desk):
    owner.configure(paste_channels=["x", "linkedin"], blog_url="https://blog.example")
    owner.draft()
    x = owner.app.memory.releases.channels_offered(1)[0]
    desk.post("/pieces/1", data={"action": "revise", "version": 1, "text": "x: I baked on Sundays."})
    assert owner.piece().version == 1 and "has changed since you read it" in approve(desk, send=x.id).text
    owner.say("approve all in 3 days")
    x = next(r for r in owner.app.memory.releases.in_state("approved") if r.destination == "x")
    page = act(desk, "move_send", {"when": "2099-03-04T09:30"}, send=x.id)
    assert page.count("04 Mar 2099, 09:30 CET") == 1 and page.count(">Withdraw<") == 3
    page = act(desk, "unschedule", send=x.id)
    assert page.count(">Withdraw<") == 2 and "Approve for x" in page and "I baked on Sundays." in page


def test_a_failed_send_comes_first_with_its_cause(owner, desk):
    owner.configure(paste_channels=["x"])
    owner.draft()
    owner.say("approve all")
    assert "set blog_url" in desk.get("/").text.partition("Needs you")[2].partition("<h2")[0]
    page = desk.get("/pieces/1").text
    assert "Version 1 is live" in page and "It failed." in page and 'value="revise"' in page
    press(desk, page, "Dismiss")
    assert "Needs you" not in desk.get("/").text


def test_a_rejected_piece_shows_no_approve_and_comes_back(owner, desk):
    owner.configure(paste_channels=["x"])
    owner.draft()
    page = act(desk, "reject")
    assert "/approval" not in page and "/approval" in press(desk, page, "Bring it back")


def test_an_edit_that_changes_nothing_or_leaves_nothing_makes_no_version(owner, desk):
    owner.draft()
    for text, told in ((as_file(owner.app.memory, owner.piece())[1], "no new one"), ("# Title", "title and no text")):
        assert told in desk.post("/pieces/1", data={"action": "edit", "version": 1, "text": text}).text
    assert "hidden comment" in act(desk, "edit_part", {"text": "A %%secret%%"}, version=1, lines=[2, 3])
    assert owner.piece().version == 1


def test_findings_are_marked_in_titles_and_tables_and_footnotes_are_shown(owner, models, desk, site):
    owner.configure(allowed_hosts=["127.0.0.1"])
    url = site.add_article("/a", "Flour", "The mill at Oxley grinds rye on stones that were cut long ago. " * 3)
    text = "# 73 loaves\n\nThe mill at Oxley grinds rye on stones.\n\n| Day | Loaves |\n|---|---|\n| Sunday | 88 |"
    models.will(reading(), text, corrections(), corrections())
    owner.say(f"{NOTE} {url}")
    page = desk.get("/pieces/1").text
    assert re.search(r'<h1><span class="problem"[^>]*>73 loaves', page) and re.search(r'"problem"[^>]*>88</span>', page)
    assert '<li id="fn1"' in page and page.count('class="editor"') == 3


def test_chat_goes_back_beyond_thirty_turns_and_names_uploads(owner, desk):
    desk.post("/chat", data={"text": "/submit"}, files={"files": ("my post.md", "# Mine\n\nHello.")})
    for _ in range(16):
        owner.say("/cost")
    page = desk.get("/chat").text
    assert "my post.md" not in page and "my post.md" in desk.get(re.search(r'"(/chat\?before=.*?)"', page)[1]).text


def test_the_team_page_shows_a_broken_roster_and_what_changed_where(owner, desk):
    owner.say("disable blog")
    owner.say("yes")
    owner.edit_roster("role:", "rolle:")
    page = desk.get("/team").text
    assert "The last good roster is in use" in page and '<span class="added">+  enabled: false' in page
    assert re.search(r"agents.yaml · .* · in the terminal", page)


def test_the_same_form_twice_is_one_message(owner, desk):
    for _ in range(2):
        desk.post("/chat", data={"text": "/cost", "showing": "a"})
    assert len(owner.app.memory.conversation.latest(9)) == 2


def test_rejecting_a_redraft_shows_the_published_version_again(owner, desk):
    owner.draft()
    owner.say("approve")
    owner.say('replace "Sundays" with "Mondays"')
    act(desk, "reject", version=2)
    said = eventually(lambda: owner.piece().version == 1 and owner.app.memory.conversation.last_about(1).cause)
    assert 'data-version="1"' in desk.get("/pieces/1", params={"version": 2, "mine": said}).text


def test_a_question_on_a_pieces_page_can_be_answered_there(owner, models, desk):
    owner.draft()
    when = f"{datetime.now() + timedelta(days=40):%Y-%m-%d}T08:05"
    models.will(calls_all(calls("set_title", piece=1, title="Rye"), calls("approve", piece=1, when=when)))
    desk.post("/chat", data={"text": "call it Rye, and put it up next month"}, follow_redirects=False)
    press(desk, eventually(lambda: "to the blog on" in (page := desk.get("/pieces/1").text) and page), "Publish")
    assert owner.piece().state == "releasing" and not owner.posts


def test_a_time_outlasts_an_approval_of_an_older_version(owner):
    owner.draft()
    owner.say('change the title to "Rye"')
    assert "(version 2) to the blog on" in owner.say("/approve #1.1 tomorrow at 9").text
    owner.say("approve")
    assert owner.piece().state == "releasing" and not owner.posts
