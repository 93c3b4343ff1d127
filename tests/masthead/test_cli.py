import io
import subprocess
import sys

import pytest

from masthead.home import Home
from tests.fakes.models import calls, reading
from tests.owner import ARTICLE, NOTE, json_lines


def test_the_main_job_from_standard_input(owner, models):
    models.will(reading(), ARTICLE, calls("revise"), "# Cold dough\n\nFor two years I only baked on Sundays.")
    result = owner.run("chat", owner.write("note.txt", NOTE), input="shorter, and drop the second section\napprove\n")
    assert result.returncode == 0, result.stderr
    assert "version 2" in result.stdout and str(owner.home.path) in result.stderr
    assert owner.posts["cold-dough.md"].endswith("\n\nFor two years I only baked on Sundays.\n")


def test_at_the_end_of_input_the_draft_waits_and_the_way_to_approve_it_is_given(owner, models, masthead, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    models.will(reading(), ARTICLE)
    _, out, _ = masthead("chat", owner.write("note.txt", NOTE))
    assert not owner.posts
    subprocess.run(out.rpartition("To publish it: ")[2], shell=True, check=True, capture_output=True)
    assert owner.posts


def test_say_pieces_and_show_as_json(owner, models, masthead):
    models.will(reading(), ARTICLE)
    draft = json_lines(masthead("say", NOTE, "--json")[1])[-1]
    assert draft["agent"] == "writer"
    masthead("say", "yes", "--reply-to", draft["id"])
    expected = {"id": 1, "title": "Cold dough", "state": "published", "version": 1}
    assert json_lines(masthead("--json", "pieces")[1]) == [expected]
    [shown] = json_lines(masthead("show", 1, "--json")[1])
    assert shown.items() >= expected.items()
    stages = dict.fromkeys(entry["stage"] for entry in shown["trace"])
    assert list(stages) == ["briefing", "researching", "drafting", "checking"]


def test_submit_publishes_the_owners_text_unchanged_with_no_model(owner, masthead):
    body = "Gartner says 73% [e1] of https://example.org/x.\nWrapped  line.\n\n```\ncode\n```"
    masthead("submit", owner.write("mine.md", f"---\nTitle: Mine\ntags: a, b\nslug: own\n---\n{body}\n"))
    masthead("say", "approve")
    assert owner.posts["own.md"].endswith(f"---\n\n{body}\n")
    assert "tags: a, b\n" in owner.posts["own.md"]


def test_route_gives_one_result_a_line(masthead, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("search for bees\n\n@nobody hi\nwrite a post\n"))
    rows = json_lines(masthead("route", "-", "--json")[1])
    assert [row["agent"] for row in rows] == ["research", "coordinator", "coordinator", "writer"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "\ufeff# Café\r\n\r\nIt’s warm.\r\n".encode()),
        ("a.MD", "---\ntitle: Café\n---\nIt’s warm.".encode("utf-16")),
        ("Café.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nIt’s\n\n00:02.000 --> 00:03.000\nwarm.\n".encode()),
        ("Café.srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nIt’s warm.\r\n".encode()),
    ],
)
def test_read_takes_files_as_people_save_them(owner, masthead, name, content):
    assert json_lines(masthead("read", owner.write(name, content), "--json")[1]) == [
        {"title": "Café", "text": "It’s warm."}
    ]


def test_init_creates_a_home_that_works_and_overwrites_nothing(owner, masthead):
    owner.write(".env", "")
    owner.home.settings.unlink()
    owner.write("agents.yaml", "mine:\n  role: R\n  goal: G\n")
    assert masthead("init")[0] == 0
    owner.write("masthead.yaml", "\n".join(line[2:] for line in owner.home.settings.read_text().splitlines()[1::3]))
    assert "@mine" in masthead("say", "/agents")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", 7], "no piece 7"),
        (["say", "hi", "--attach", "gone.ogg"], "no file gone.ogg"),
        (["read", "gone.md"], "Cannot read"),
    ],
)
def test_an_error_is_one_line_and_exit_1(masthead, arguments, cause):
    code, out, err = masthead(*arguments)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_wrong_usage_is_exit_2(masthead):
    with pytest.raises(SystemExit, match="2"):
        masthead("say")


def test_the_environment_overrides_a_setting(masthead, monkeypatch):
    monkeypatch.setenv("MASTHEAD_DAILY_BUDGET", "7")
    assert "$7.00" in masthead("say", "/cost")[1]
    monkeypatch.setenv("MASTHEAD_DAILY_BUDGET", "lots")
    assert "MASTHEAD_DAILY_BUDGET: 'daily_budget' cannot be 'lots'" in masthead("say", "/cost")[2]


def test_the_home_is_found_in_the_stated_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert Home.find(None).path.name == "masthead"
    (tmp_path / "masthead.yaml").touch()
    assert Home.find(None).path == tmp_path
    monkeypatch.setenv("MASTHEAD_HOME", "env")
    assert (Home.find(None).path.name, Home.find("option").path.name) == ("env", "option")


def test_a_models_text_cannot_drive_the_terminal(models, masthead):
    models.will("Hi\x1b[2J there")
    assert "\x1b" not in masthead("say", "hello")[1]


def test_pieces_imports_nothing_heavy(owner):
    code = "import sys; from masthead.cli import main; main(sys.argv[1:]); print(sorted(sys.modules))"
    modules = subprocess.check_output([sys.executable, "-c", code, "--home", owner.home.path, "pieces"], text=True)
    assert not any(f"'{name}'" in modules for name in ("crewai", "anthropic", "pydantic", "numpy", "rich"))


def test_pieces_calls_a_scheduled_piece_scheduled(owner):
    owner.draft()
    owner.say("approve for tomorrow at 9")
    assert owner.run("pieces").stdout.split()[:2] == ["1", "scheduled"]


def test_run_prints_what_went_out(owner, masthead):
    owner.draft()
    owner.say("approve for tomorrow at 9")
    owner.app.memory.store.rows("UPDATE releases SET due_at = due_at - 172800, next_try_at = 0")
    assert "Published #1" in masthead("run", "backup")[1]


@pytest.mark.parametrize("is_a_terminal", [True, False])
def test_news_that_run_has_shown_on_a_terminal_is_not_told_again(owner, masthead, monkeypatch, is_a_terminal):
    owner.app.memory.runs.add_reminder("water the beans", 0)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_a_terminal)
    assert "water the beans" in masthead("run", "--due")[1]
    assert bool(owner.notices()) != is_a_terminal
