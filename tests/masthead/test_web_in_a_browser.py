"""The desk as it is used: nothing typed is lost, and nothing unseen is approved."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from crew.checking.sentences import plain
from tests.browsing import chromium
from tests.fakes.loopback import Response
from tests.fakes.models import reading
from tests.owner import ARTICLE, NOTE, eventually
from tests.serving import serving

pytestmark = pytest.mark.xdist_group("browser")
AXE = (
    Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser() / "masthead-tests/axe/node_modules/axe-core/axe.js"
)
SUNDAYS = "For two years I only baked on Sundays."
TABLE = "\n\n| Day | Flour | Water | Salt | Oven | Crumb | Crust |\n|-|-|-|-|-|-|-|\n" + "| Wholemealtime " * 7 + "|"


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page(owner, browser, monkeypatch):
    # Playwright keeps an event loop running in this thread, and crewai will not take a turn within one.
    replies = owner.replies
    monkeypatch.setattr(owner, "replies", lambda *a, **k: ThreadPoolExecutor().submit(replies, *a, **k).result())
    with serving(owner) as server, browser.new_context(base_url=server.url) as context:
        page, errors = context.new_page(), []
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text) if "Security Policy" in message.text else None)
        log_in(page, owner)
        yield page
    assert not errors


def log_in(page, owner):
    page.goto(owner.app.team.logins.link())
    page.get_by_role("button", name="Log in").click()


def press(page, name):
    page.locator("body:not(.sending)").wait_for()
    page.get_by_role("button", name=name, exact=True).locator("visible=true").first.click()


def edit(page, paragraph, old, new):
    page.get_by_label(f"Edit paragraph {paragraph}").click()
    field = page.get_by_label(f"Paragraph {paragraph}, in Markdown")
    field.fill(field.input_value().replace(old, new))
    return field


def shows(page, text):
    page.get_by_text(text).locator("visible=true").first.wait_for()


def test_from_a_note_to_a_post_with_the_draft_streaming_in(owner, models, page):
    go_on = threading.Event()
    models.will(reading(), lambda request: go_on.wait(20) and ARTICLE)
    page.get_by_role("link", name="Start a piece").click()
    page.get_by_label("Message").fill(NOTE)
    page.get_by_role("button", name="Send").dblclick()
    page.get_by_role("link", name="Review #1").click()
    eventually(lambda: not models.script)
    owner.app.progress("web", "Writing\nFor two years", 1)
    expect(page.locator("#stream")).to_have_text("For two years")
    go_on.set()
    page.locator("article").get_by_text("Dough proved in the fridge").first.click()
    assert "notes/Bread.md (private)" in page.locator(".evidence:visible").inner_text()
    edit(page, 4, "tastes better", "tastes far better")
    press(page, "Approve")
    shows(page, "Save or discard your edit first")
    press(page, "Save")
    shows(page, "version 2 of 2")
    press(page, "Approve")
    shows(page, "Version 2 is live")
    assert "tastes far better" in owner.posts["cold-dough.md"] and len(owner.app.memory.pieces.listing()) == 1


def test_an_edit_elsewhere_is_announced_and_never_put_under_approve(owner, page):
    owner.draft()
    page.goto("/pieces/1")
    edit(page, 4, "better", "far better")
    unsaved = edit(page, 2, "in March", "in a wet March")
    page.get_by_label("Paragraph 4, in Markdown").press("Control+Enter")
    shows(page, "version 2 of 2")
    assert "a wet March" in unsaved.input_value()
    owner.say('/replace #1 "only baked" with "just baked"')
    shows(page, "A newer one has been made")
    assert not page.get_by_role("button", name="Approve").count() and "just baked" not in page.inner_text("article")
    page.get_by_role("link", name="see version 3").click()
    assert page.locator("ins").all_inner_texts()[0] == "just " and "a wet March" in page.inner_text("#unsent")


def test_a_button_always_says_what_it_does(owner, page):
    owner.draft()
    page.goto("/pieces/1")
    press(page, "Keep for later")
    press(page, "Bring it back")
    expect(page.locator("#decision button:visible")).to_have_text(["Approve", "Reject", "Keep for later"])
    page.keyboard.press("Enter")
    press(page, "Reject")
    expect(page.locator("#decision button:visible")).to_have_text(["Bring it back"])
    assert not owner.posts


def test_typing_outlasts_another_tabs_saving_of_the_same_field(owner, page):
    owner.draft()
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto("/pieces/1")
    edit(page, 4, "better", "far better")
    edit(other, 4, "better", "finer").press("Control+Enter")
    shows(other, "version 2 of 2")
    expect(page.locator("#unsent")).to_contain_text("far better")
    page.reload()
    expect(page.locator("#unsent")).to_contain_text("far better")


def test_typing_outlasts_a_refusal_the_end_of_a_login_and_a_bad_time(owner, page):
    owner.draft()
    page.goto("/pieces/1")
    box = page.get_by_label("Feedback or a question")
    box.fill("mastodon: no such channel")
    press(page, "Revise")
    shows(page, "no unsent post")
    expect(box).to_have_value("mastodon: no such channel")
    page.get_by_text("Schedule", exact=True).click()
    page.get_by_label("Day and time").fill("2020-01-01T08:00")
    press(page, "Approve for that time")
    shows(page, "still to come")
    press(page, "Approve")
    shows(page, "or close Schedule")
    box.fill("A long thought")
    owner.app.team.logins.log_out_everywhere()
    press(page, "Ask")
    shows(page, "What you typed is still here")
    log_in(page, owner)
    page.goto("/pieces/1")
    expect(box).to_have_value("A long thought")


def test_a_failed_revision_says_why_and_leaves_the_draft_usable(owner, models, page):
    owner.draft()
    page.goto("/pieces/1")
    models.will(Response({"error": {"message": "no"}}, 401))
    page.get_by_label("Feedback or a question").fill("warmer")
    press(page, "Revise")
    expect(page.locator("#decision")).to_contain_text("refused the key")
    assert page.get_by_label("Edit paragraph 2").is_visible() and page.get_by_role("button", name="Reject").is_visible()
    press(page, "Approve, as it stands")
    shows(page, "Version 1 is live")


def test_a_selected_passage_gets_other_wordings(owner, models, page):
    owner.draft()
    page.goto("/pieces/1")
    other = "For two years I baked only on Sundays. One night in March I put the dough in the fridge."
    models.will({"paragraph": 2, "options": [other]})
    page.locator("article").get_by_text(SUNDAYS).first.select_text()
    page.locator("#selection").get_by_text("Other wordings").click()
    press(page, "1")
    shows(page, "version 2 of 2")
    assert f"“{SUNDAYS}”" in models.prompt() and other in plain(owner.version().body)


def test_by_keyboard_alone(owner, models, page):
    def tab_to(words):
        for _ in range(60):
            page.keyboard.press("Tab")
            if words in page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent"):
                return page.keyboard.press("Enter")
        pytest.fail(f"{words} cannot be reached")

    owner.draft()
    page.goto("/")
    tab_to("Cold dough")
    page.wait_for_url("**/pieces/1")
    tab_to(SUNDAYS)
    tab_to("Comment")
    page.keyboard.type("say weekends")
    models.will('<p n="2">For two years I only baked at weekends.</p>')
    page.keyboard.press("Control+Enter")
    shows(page, "version 2 of 2")
    assert f"“{SUNDAYS}”" in models.prompt()
    page.reload()
    tab_to("Decide")
    tab_to("Approve")
    shows(page, "Version 2 is live")


def test_two_files_are_edited_and_one_is_checked(owner, page):
    page.goto("/team")
    for title in ("Persona", "Facts"):
        page.get_by_text(title, exact=True).click()
        page.get_by_label(title).fill(f"- Some {title}.\n")
    press(page, "Check the change")
    press(page, "Apply")
    shows(page, "Done: Edit the persona")
    assert owner.read("data/persona.md") == "- Some Persona.\n" and not owner.read("data/facts.md")
    expect(page.get_by_label("Facts")).to_have_value("- Some Facts.\n")


def test_an_angle_with_no_source_keeps_its_words_and_the_question_does_not_come_back(owner, models, page):
    owner.configure(angles="always")
    angles = {"angles": [{"headline": "Slow bread", "outline": [], "sources": [1]}]}
    models.will(reading(instructions=["sourdough"], subject="sourdough"), angles)
    owner.say("/write a post on sourdough")
    page.goto("/pieces/1")
    shows(page, "12 to 16 hours")
    page.get_by_role("checkbox").uncheck()
    page.get_by_label("An angle of your own").fill("Patience")
    press(page, "Write it")
    shows(page, "keep at least one source")
    expect(page.get_by_label("An angle of your own")).to_have_value("Patience")
    page.get_by_role("checkbox").check()
    go_on = threading.Event()
    models.will(lambda request: go_on.wait(20) and "# Patience\n\nSourdough proved in the fridge tastes better.")
    press(page, "Write it")
    shows(page, "Writing draft #1")
    assert "Slow bread" not in page.inner_text("main")
    go_on.set()
    shows(page, "version 1 of 1")


def test_a_voice_note_is_recorded_and_its_transcript_shown_once(owner, page, monkeypatch):
    monkeypatch.setattr(type(owner.app.team.transcriber), "transcribe", lambda *_: "what do you know about me")
    page.goto("/chat")
    press(page, "Record")
    page.wait_for_timeout(600)
    press(page, "Stop and send")
    shows(page, "Attached: Voice note.webm")
    shows(page, "You, aloud")
    assert page.get_by_text("what do you know about me").count() == 1


def test_a_job_shows_its_progress_and_result_in_place(owner, models, page):
    owner.write("recipes/mine.yaml", "steps: [{agent: writer, prompt: Go.}]")
    go_on = threading.Event()
    models.will(lambda request: go_on.wait(20) and "Three ideas.")
    page.goto("/jobs")
    press(page, "Run now: mine")
    shows(page, "Running since")
    go_on.set()
    shows(page, "Three ideas.")


def test_every_page_fits_a_phone_and_passes_axe_light_and_dark(owner, models, page):
    if not AXE.exists():
        pytest.skip("axe-core is not installed; .ci/run installs it")
    owner.configure(paste_channels=["x"])
    models.otherwise = {"sentences": []}
    owner.draft(f"{ARTICLE} Some 73% of bakers agree.{TABLE}")
    owner.say("/idea quinces")
    owner.say("disable blog")
    page.set_viewport_size({"width": 320, "height": 640})
    for path in ("/", "/pieces/1", "/pieces/2", "/chat", "/team", "/jobs"):
        page.goto(path)
        page.evaluate(AXE.read_text())
        page.evaluate("document.querySelectorAll('details:not(.editor)').forEach(box => box.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path
        assert page.locator("header").bounding_box()["height"] < 64
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            serious = [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]
            assert not serious, (path, scheme)


def test_logging_out_leaves_no_typing_in_the_browser(page):
    page.goto("/team")
    page.locator("details:has(textarea) > summary").first.click()
    page.locator("textarea").locator("visible=true").first.fill("half a private thought")
    press(page, "Log out everywhere")
    page.wait_for_url("**/logout")
    assert page.evaluate("localStorage.length") == 0
