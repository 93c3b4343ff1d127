"""Each file gives the clean file's result, or a message that names the cause."""

import unicodedata

import pytest

from masthead.environment import load_environment
from tests.owner import NOTE, json_lines

SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "no last line end": lambda text: text.rstrip().encode(),
}
FILES = {
    "agents.yaml": "Chef:\n  Role: Café cook\n  Goal: Cook.\n  Intent_Keywords: no, 22:30\n  Tools: Notify_Owner\n",
    "recipes/Late.YAML": "Schedule: 30 22 * * *\nSteps:\n  - {Agent: Chef, Tool: notify_owner, With: {text: 22:30}}\n",
    "masthead.yaml": "TimeZone: europe/berlin\nWeb_Search: no\nEmbedding_Model: No\nLanguage: German\n",
    ".env": "# Mine\n\nexport masthead_daily_budget = '7'  # dollars\nMASTHEAD_DAILY_BUDGET=7\n",
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_home_however_its_files_were_saved(owner, masthead, way):
    for name, text in FILES.items():
        owner.write(name, SAVED_AS[way](text))
    assert "Café cook" in owner.say("/agents").text and "$7.00" in owner.say("/cost").text
    assert owner.app.team.settings.language == "de" and owner.app.team.embedder is None
    assert "T22:30:00+0" in json_lines(masthead("run", "Late", "--json")[1])[0]["next_run"]
    assert owner.notices() == ["22:30"]


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_transcript_however_it_was_saved(owner, way):
    text = f"{NOTE}\nIt’s a café loaf.\n"
    owner.say("/submit -- a", attachments=[str(owner.write("a.TXT", SAVED_AS[way](text)))])
    assert owner.version().body == text.strip()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".env", "A=1\n\nNOTION_TOKEN: ntn_secret\n", ".env, line 3: write it as NAME=value"),
        (".env", "ntn_secret\n", ".env, line 1: write it as NAME=value"),
        (".env", 'NOTION_TOKEN="ntn_secret\n', "close any quote"),
        (".env", "NOTION_TOKEN=“ntn_secret”\n", "curly quotes"),
        (".env", "NOTION_TOKEN=ntn_secret\u200b\n", "copy it again"),
        (".env", "NOTION_TOKEN=ntn_secret\nnotion_token=other\n", "line 2: NOTION_TOKEN is already set"),
        (".env", "MASTHEAD_WEBSEARCH=off\n", "did you mean MASTHEAD_WEB_SEARCH?"),
        (".env.txt", "A=1\n", "rename it to .env"),
        ("agents.yaml", "```yaml\na: b\n```\n", "line 1: remove the lines of backticks"),
        ("agents.yaml", "a:\n\xa0\xa0role: b\n", "line 2: there is a no-break space"),
        ("agents.yml", "a: b\n", "rename it to agents.yaml"),
        ("recipes/a.yaml.txt", "a: b\n", "rename it to recipes/a.yaml"),
        ("recipes/a.yaml", "schedule: 22:30\nsteps: [{upkeep: back_up}]\n", 'as in "0 9 * * 1"'),
        ("masthead.yaml", "model: a\nModel: b\n", "line 2: 'model' is already on line 1"),
        ("masthead.yaml", "card_colours: #14213d, #ffffff\n", "starts a comment"),
        ("masthead.yaml", "card_colours: navy, whiet\n", "'whiet' is not a colour"),
        ("masthead.yaml", "blog_folder: https://example.org\n", "name a folder"),
        ("masthead.yaml", "language: Klingon\n", "do not know the language"),
        ("masthead.yaml", "paste_channels: x, twitter\n", "cannot be 'twitter'"),
    ],
)
def test_a_mistake_is_named(owner, masthead, name, text, cause):
    owner.write(name, text)
    code, out, _ = masthead("check")
    assert code == 1 and cause in out and "ntn_secret" not in out


def test_the_process_environment_outranks_the_file(owner, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "from-the-shell")
    assert load_environment(owner.home)["ANTHROPIC_API_KEY"] == "from-the-shell"


@pytest.mark.parametrize(
    ("name", "front", "pattern"),
    [
        (unicodedata.normalize("NFD", "Tagebücher/a.md"), "", "tagebücher"),
        ("[private] Plans.md", "", "[private] Plans"),
        ("Diary/a.md", "", "./Diary/"),
        ("Diary/a.md", "", "{notes}/Diary"),
        ("a.md", "---\nNever-Publish: Y\n---\n", "other"),
    ],
)
def test_never_publish_however_it_is_spelt(owner, name, front, pattern):
    owner.write(f"notes/{name}", f"{front}The zither is a secret.")
    owner.configure(never_publish=[pattern.format(notes=owner.home.path / "notes")])
    library = owner.app.team.library
    library.refresh()
    assert library.search_for_the_owners_eyes("zither", 5, (), "") and not library.search("zither", 5)


def test_text_comes_out_whole_under_an_ascii_locale(owner, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "It’s a café." in owner.run("read", owner.write("a.md", "It’s a café.")).stdout


@pytest.mark.parametrize("opening", ['+++\ntitle = "Leeks"\ndate = 2026-01-02T10:00:00Z\n+++', "Leeks\n====="])
def test_a_title_in_toml_or_underlined(owner, masthead, opening):
    masthead("submit", owner.write("post.md", f"{opening}\n\nI grow them in muck."))
    assert (owner.version().title, owner.version().body) == ("Leeks", "I grow them in muck.")


def test_other_programs_files_and_keys_are_left_alone(owner):
    owner.write("recipes.txt", "Leek soup")
    owner.write(".env", f'{owner.home.secrets.read_text()}OTHER_KEY="-----BEGIN KEY-----\nabc\n-----END KEY-----"\n')
    owner.configure(language="yue")
    assert owner.say("/drafts").kind != "error"


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"never_publish": ["Dairy"]}, "did you mean 'Diary'"),
        ({"notes_folder": "ntoes"}, "there is no folder"),
        ({"blog_folder": "masthead.yaml"}, "is a file"),
        ({"card_font": "gone.ttf"}, "there is no file"),
    ],
)
def test_a_setting_that_names_nothing_is_reported(owner, settings, told):
    owner.write("notes/Diary/x.md", "My salary is a secret.")
    owner.configure(**settings)
    report = " ".join(reply.text for reply in owner.replies("/check"))
    assert told in report and "Paused" not in report


def test_a_misspelt_never_publish_key_still_holds_the_note_back(owner, models):
    owner.write("notes/Bread.md", "---\nnever_pubish: true\n---\nSourdough in the fridge is my secret weapon.")
    owner.draft("# Cold dough\n\nFor two years I only baked on Sundays. [e1]")
    assert "secret weapon" not in models.prompt()
