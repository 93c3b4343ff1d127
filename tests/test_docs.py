"""The manual's links, and its examples, run as they stand."""

import re
import shlex

import pytest

from crew.publishing.offers import Outlet
from masthead import cli, wiring
from scripts.reference import PAGE, reference
from tests.fakes.loopback import Response
from tests.fakes.models import calls
from tests.owner import ARTICLE, ROOT

PAGES = {path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
MANUAL = "\n".join(PAGES.values())


def blocks(language, text=MANUAL):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def replies_in_the_tables():
    rows = re.findall(r"(?m)^\| (`.*?) \|", PAGES["writing.md"].partition("## Replying")[2].partition("## ")[0])
    rows += re.findall(r"(?m)^\| (`.*?) \|", PAGES["publishing.md"].partition("## ")[0])
    return list(dict.fromkeys(re.findall("`(.+?)`", " ".join(rows))))


def test_the_reference_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run: python scripts/reference.py"


def test_every_link_leads_to_a_file_and_a_heading():
    for name, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", text):
            path = (ROOT if name == "README.md" else ROOT / "docs") / target
            assert path.exists(), f"{name} links to {target}"
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in PAGES[path.name].lower(), f"{name}: #{anchor}"


@pytest.mark.parametrize("text", blocks("yaml"), ids=lambda text: text.split()[1])
def test_each_yaml_example_passes_the_check(owner, masthead, text):
    name = text.split()[1]
    owner.write(name, owner.read(name) + text)
    assert masthead("check")[0] == 0


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/beats/*")), ids=lambda path: path.name)
def test_each_example_beat_loads(owner, path):
    owner.write("masthead.yaml", owner.read("masthead.yaml") + path.read_text(encoding="utf-8"))
    assert owner.app.team.settings.beat.about


@pytest.mark.parametrize("line", re.findall(r"(?m)^masthead (.*)", "".join(blocks("sh"))))
def test_each_command_runs(owner, masthead, monkeypatch, line):
    arguments = shlex.split(line, comments=True)
    monkeypatch.chdir(owner.write("post.md", "Hello.").parent)
    owner.write("claims.jsonl", "")
    if arguments[0] in ("chat", "serve"):
        assert cli.build_parser().parse_args(arguments)
    else:
        assert masthead(*arguments)[0] == 0


@pytest.mark.parametrize("text", replies_in_the_tables())
def test_each_set_phrase_is_understood_without_a_model(owner, models, text):
    owner.say("/submit", attached=ARTICLE)
    models.otherwise = ARTICLE
    assert "fault of its own" not in owner.say(text).text
    assert not owner.app.memory.store.rows("SELECT * FROM trace WHERE stage = 'chat'")


def test_each_change_to_the_team_is_made(owner, models):
    models.will(calls("change_team", step="add", agent="chef", goal="answers cooking questions"))
    for line in blocks("text", PAGES["learning.md"])[0].splitlines():
        assert "Apply it?" in owner.say(line).text, line
        assert "Done" in owner.replies("yes")[0].text


def test_the_agent_the_action_and_the_publisher_of_the_page_on_extending(owner, models, site, monkeypatch):
    action, publisher, registration = blocks("python", PAGES["extending.md"])
    added, outlets = {"Outlet": Outlet, "__name__": "builtins"}, wiring.outlets
    exec(action + publisher, added)

    def with_the_pinboard(home, settings, environment):
        found = outlets(home, settings, environment)
        exec(registration, added | {"found": found, "environment": environment})
        return found

    monkeypatch.setattr(wiring, "DESK_ACTIONS", [*wiring.DESK_ACTIONS, *added["ACTIONS"]])
    monkeypatch.setattr(wiring, "outlets", with_the_pinboard)
    owner.edit_roster(add=blocks("yaml", PAGES["extending.md"])[0].replace("list_drafts", "reading_time"))
    owner.configure(blog_url=site.url)
    owner.add_secrets(PINBOARD_URL=site.url)
    monkeypatch.setattr(site, "respond", lambda request: Response({}))

    assert "**pinboard**: the whole article" in owner.draft().text
    models.will(calls("reading_time", piece=1), "A minute.")
    assert owner.say("reading time of my draft").agent == "librarian" and "1 min to read" in models.prompt()
    assert "1 min to read" in owner.say("/minutes 1").text and "/minutes" in owner.say("/help").text
    owner.say("approve")
    owner.say("approve pinboard")
    assert [r.json for r in site.received if r.method == "PUT"] == [
        {"title": "Cold dough", "link": f"{site.url}/cold-dough/"}
    ]
