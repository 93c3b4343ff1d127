import re
import time
from datetime import datetime, timedelta

import pytest

from masthead.web import chat, overview, review, team
from tests.browsing import browser, log_in, press, visitor
from tests.fakes.models import reading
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


def decide(desk, action, version=1, **fields):
    return desk.post("/pieces/1", data={"action": action, "version": version, **fields})


def test_the_main_job_in_a_browser(owner, models, server):
    models.will(reading(), ARTICLE)
    with browser() as page:
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(owner.app.team.logins.link())
        page.get_by_role("button", name="Log in").click()
        page.get_by_role("link", name="Start a piece").click()
        page.get_by_label("Message").fill(NOTE)
        page.get_by_role("button", name="Send").click()
        page.locator(".draft").get_by_role("link", name="Review #1").click()
        page.get_by_role("button", name="Dough proved in the fridge").click()
        assert "notes/Bread.md (private)" in page.locator(".evidence:visible").inner_text()
        page.get_by_text("Edit the text").click()
        text = page.get_by_label("The article, in Markdown")
        text.fill(text.input_value().replace("tastes better", "tastes far better"))
        page.get_by_role("button", name="Save and check").click()
        page.get_by_text("Changes since version 1").click()
        assert "far" in page.locator("ins").all_inner_texts()[0]
        page.get_by_role("button", name="Approve", exact=True).click()
        page.get_by_text("Published: ").wait_for()
    [post] = owner.posts.values()
    assert "tastes far better" in post and not complaints


def test_every_route_but_health_refuses_a_visitor(owner, server):
    owner.draft()
    routes = [route for pages in (overview, review, chat, team) for route in pages.routes.routes]
    requests = [(method, route.path.format(number=1)) for route in routes for method in route.methods]
    with visitor(server) as client:
        for method, path in [*requests, ("POST", "/logout"), ("GET", "/login"), ("GET", "/docs")]:
            response = client.request(method, path, data={"action": "approve", "version": 1})
            assert response.status_code == 401 and "Cold dough" not in response.text, path
        assert client.get("/healthz").status_code == 200
    assert len(requests) > 10 and not owner.posts


def test_a_link_works_once_and_not_for_long(owner, models, server, monkeypatch):
    first, second = (re.search(r"code=(\w+)", owner.say("/desk").text)[1] for _ in range(2))
    models.will("Hello.")
    owner.say("hello")
    assert first not in str(models.received)
    with visitor(server) as client:
        assert client.get("/login", params={"code": first}).status_code == 200
        assert client.post("/login", data={"code": first}).url.path == "/"
        client.post("/logout")
        assert client.get("/").status_code == client.post("/login", data={"code": first}).status_code == 401
        later = time.time() + 16 * 60
        monkeypatch.setattr(time, "time", lambda: later)
        assert client.post("/login", data={"code": second}).status_code == 401


def test_other_sites_and_names_are_refused(owner, desk):
    owner.draft()
    for origin in ("http://127.0.0.1:1", "null", ""):
        response = desk.post("/pieces/1", data={"action": "approve", "version": 1}, headers={"Origin": origin})
        assert response.status_code == 403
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
    assert "<strong>Bold.</strong>" in (html := desk.get("/pieces/1").text) and "<td>b</td>" in html


def test_an_approval_is_for_the_version_on_the_screen(owner, desk):
    owner.draft()
    owner.say('replace "better" with "best"')
    assert "is now at version 2" in decide(desk, "approve").text and not owner.posts
    assert "not rejected" in decide(desk, "reject").text
    page = decide(desk, "edit", text="# Mine\n\nHours of typing.").text
    assert "Not saved" in page and "Hours of typing." in page and owner.piece().version == 2
    assert "Go back to this version" in desk.get("/pieces/1?version=1").text
    assert desk.get("/pieces/1?version=9").status_code == desk.get("/pieces/9").status_code == 400


def test_a_scheduled_piece_is_in_the_calendar_and_a_bad_time_publishes_nothing(owner, desk):
    owner.draft()
    for at in ("", "8", "2020-01-01T08:00"):
        assert decide(desk, "schedule", at=at).is_error
    day = datetime.now() + timedelta(days=40)
    decide(desk, "schedule", at=f"{day:%Y-%m-%d}T08:05")
    assert f"{day:%a %d %b}, 08:05" in desk.get("/").text and not owner.posts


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
        decide(client, "approve")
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
