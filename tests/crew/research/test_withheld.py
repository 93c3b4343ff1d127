"""A withheld note, its name included, reaches no model, recipe or assistant, however it is marked."""

import itertools
import os
from dataclasses import replace

import pytest

from crew.research.labels import without_labelled_parts
from tests.fakes.models import calls, reading
from tests.fakes.notion import error, rich
from tests.masthead.test_mcp import call
from tests.outlets import days_later, make_due
from tests.owner import ARTICLE, KEY, NOTE, json_lines

SECRET = "Sourdough in the fridge hides the zebra from Quillfeather."
DRAWS_ON_IT = f"{ARTICLE}\n\n{SECRET}"
ID = "1a2b3c4d5e6f708192a3b4c5d6e7f809"
PASSES_ON = """approve: {destinations: blog, daily_maximum: 1}
steps:
- {agent: research, tool: search_notes, with: {query: sourdough fridge}, as: hits}
- {agent: writer, tool: start_piece, with: {idea: "{{ hits }}"}}
"""


def asked(owner, models):
    """All that the model is shown for a question on the notes."""
    models.will("Nothing.")
    owner.say("what do my notes say about sourdough?")
    return models.prompt()


@pytest.mark.parametrize(
    "marked",
    [
        "---\nnever_publish: true\n---\n{}",
        "---\nnever_publish:true\n---\n{}",
        "---\ntitle: A\nnever_publish:true\n---\n{}",
        "---\nnever_publish: true\n{}",
        "# Title\n\n---\nnever_publish: true\n---\n{}",
        "# Title\n\n---\nprivate: true\n---\n{}",
        "---\nprivate: true\n---\n{}",
        "---\npublish: false\n---\n{}",
        "+++\n[params]\nprivate = true\n+++\n{}",
        "---\ntags: [bread, never_publish]\n---\n{}",
        "---\ntags:\n  - never-publish\n---\n{}",
        "---\ntags:\n  - bread\n  - private\n\n{}",
        "# Title\n\nTags: bread, private\n\n{}",
        "{} #never_publish",
        "{}\n\n#status/Private",
        "never_publish:: true\n\n{}",
        "<!-- never_publish -->\n{}",
        "{} %% #private %%",
        "**Never publish:** yes\n\n{}",
        "---\ntags: private journal\n---\n{}",
        "---\nvisibility: private\n---\n{}",
        "[mood:: low] [never_publish:: true]\n\n{}",
        "Thoughts (#private)\n\n{}",
        "---\nnever_publsh: true\n---\n{}",
    ],
)
def test_every_way_of_marking_a_note(owner, models, masthead, marked):
    owner.write("notes/Lawyer.md", marked.format(SECRET))
    owner.write("notes/Open.md", "On sourdough, see [[Lawyer]].")
    shown = asked(owner, models)
    assert "12 to 16 hours" in shown and "zebra" not in shown and "Lawyer" not in shown
    assert "1 of 3 notes" in masthead("check")[1]


@pytest.mark.parametrize(
    "text",
    [
        "---\nnever_publish: false\nprivate: no\npublish: true\n---\n{}",
        "---\ntags: [private equity]\n---\n{}",
        "{}\n\n```yaml\nprivate: true\n```",
        "{} We never publish on Sundays, and keep that private.",
        "{}\n\n- Private: 1 bed\n- Publish: no later than Friday",
        "{} See [the part](#private).",
    ],
)
def test_these_are_no_marks(owner, models, text):
    owner.write("notes/Open.md", text.format(SECRET))
    assert "zebra" in asked(owner, models)


@pytest.mark.parametrize(
    "place", ["Journal/2026/May.md", "Journal.md", f"Journal {ID}/May {ID}.md", f"Journal {ID}.md", "📓 Journal/a.md"]
)
def test_every_place_that_a_pattern_names(owner, models, masthead, place):
    owner.configure(never_publish=["journal"])
    owner.write(f"notes/{place}", SECRET)
    assert "zebra" not in asked(owner, models)
    [hit] = json_lines(masthead("search", "zebra", "--json")[1])[0]["hits"]
    assert hit["withheld"] and hit["text"] == SECRET


@pytest.mark.parametrize(
    ("file", "links"),
    [
        ("notes/Journal/a.md", {"notes/b.md": "Journal/a.md"}),
        ("notes/a.md", {"notes/Journal/b.md": "../a.md"}),
        ("elsewhere/a.md", {"notes/Journal": "../elsewhere", "notes/b.md": "Journal/a.md"}),
        ("elsewhere/a.md", {"notes/Journal": "../elsewhere", "notes/b.md": "../elsewhere/a.md"}),
    ],
)
def test_a_link_is_no_way_round(owner, models, file, links):
    owner.configure(never_publish=["Journal"])
    owner.write(file, SECRET)
    for name, target in links.items():
        (link := owner.home.path / name).parent.mkdir(exist_ok=True)
        link.symlink_to(target)
    assert "zebra" not in asked(owner, models)


@pytest.mark.parametrize(
    "link",
    [
        "[[Journal/Divorce lawyer]]",
        "[[divorce lawyer#Fees|the lawyer]]",
        "![[Divorce lawyer]]",
        "[the lawyer](Journal/Divorce%20lawyer.md)",
        "[the lawyer](<../Journal/Divorce lawyer.md>)",
        "[[Journal/A lawyer not yet written up]]",
        "Journal/Divorce lawyer",
        '<a href="Journal/Divorce%20lawyer.md">it</a>',
        "obsidian://open?file=Journal%2FDivorce%20lawyer",
        "[[Divorce lawyer|the [old] lawyer]]",
        "[[My lawyer]]",
    ],
)
def test_a_withheld_notes_name_reaches_no_model(owner, models, link):
    owner.configure(never_publish=["Journal"])
    owner.write("notes/Journal/Divorce lawyer.md", "---\naliases: [My lawyer]\n---\nFees.")
    owner.write("notes/Open.md", f"## Sourdough {link}\n\nOn sourdough, see {link} and [[Bread|my bread note]].")
    shown = asked(owner, models)
    assert "my bread note" in shown and "lawyer" not in shown


def test_a_withheld_note_that_cannot_be_read_is_not_named(owner):
    owner.configure(never_publish=["Journal"])
    owner.write("notes/Journal/Lawyer.pdf", "no PDF")
    assert "Lawyer" not in owner.draft().text


def test_names_that_are_not_utf_8_are_read_and_can_be_withheld(owner, models):
    owner.configure(never_publish=["Tagebücher"])
    owner.write(os.fsdecode("notes/Café.md".encode("latin-1")), "Sourdough sells out by noon.")
    owner.write(os.fsdecode("notes/Tagebücher/a.md".encode("latin-1")), SECRET)
    (owner.home.path / "notes/loop.md").symlink_to("loop.md")
    shown = asked(owner, models)
    assert "Café: Sourdough sells out" in shown and "zebra" not in shown


def test_a_withheld_file_cannot_be_attached(owner):
    owner.configure(never_publish=["Journal"])
    for file in owner.write("notes/Journal/a.md", SECRET), owner.write("b.md", f"---\nprivate: true\n---\n{SECRET}"):
        assert "withheld" in owner.say("write this up", attachments=[str(file)]).text


def test_notion_pages_under_a_toggle_or_a_marked_page_are_withheld(owner, models, notion):
    owner.configure(never_publish=["Journal"])
    toggle = notion.add_block(notion.add_block(notion.add_page("Journal"), "column"), "toggle", rich_text=rich("More"))
    lawyer = notion.add_page("Lawyer", SECRET, parent=toggle)
    marked = notion.add_page("Plans", Private={"type": "checkbox", "checkbox": True})
    notion.add_page("Lawyer two", SECRET, parent=marked)
    mention = {"type": "mention", "plain_text": "Lawyer", "mention": {"type": "page", "page": {"id": lawyer}}}
    notion.add_block(open_page := notion.add_page("Open"), "paragraph", rich_text=[*rich("Sourdough, see "), mention])
    notion.add_block(open_page, "child_page", title="Journal")
    for _ in ("before it is indexed", "and after"):
        tries = [calls("read_notion", page=lawyer), calls("read_notion", page=open_page)]
        models.will(*tries, "Nothing.")
        owner.say("@research open it")
        owner.app.team.schedule.run_now("source-refresh")
    models.will(calls("search_notion", query="Law"), "Nothing.")
    owner.say("@research open it")
    assert "Sourdough, see" in asked(owner, models)
    assert not any(word in models.everything_shown() for word in ("zebra", "Lawyer", "Journal"))


def test_a_mark_made_in_notion_or_nextcloud_holds_before_the_next_refresh(owner, notion, cloud, monkeypatch):
    monkeypatch.setattr("crew.research.library.REMOTE_TRUSTED_SECONDS", 0)
    notion.add_page("Lawyer", SECRET, parent=(plans := notion.add_page("Plans")))
    cloud.upload("Case.md", SECRET, None)
    owner.app.team.schedule.run_now("source-refresh")
    assert {hit.source for hit in owner.app.team.library.search("zebra", 5)} >= {"notion", "nextcloud"}
    notion.items[plans]["properties"]["Private"] = {"type": "checkbox", "checkbox": True}
    notion.items[plans]["last_edited_time"] = "2026-03-02T10:00:00.000Z"
    (cloud.disk / "Case.md").write_text(f"{SECRET} #private")
    assert not any("zebra" in hit.text for hit in owner.app.team.library.search("zebra", 5))


@pytest.mark.parametrize("is_down", [False, True])
def test_a_draft_waits_for_a_notion_page_that_is_marked_or_cannot_be_asked(owner, notion, monkeypatch, is_down):
    monkeypatch.setattr("crew.research.library.REMOTE_TRUSTED_SECONDS", 0)
    page = notion.items[notion.add_page("Lawyer", SECRET)]
    owner.app.team.schedule.run_now("source-refresh")
    owner.draft(DRAWS_ON_IT)
    if is_down:
        notion.respond = lambda request: error(401, "unauthorized")
        assert "could not make sure" in owner.say("approve").text and not owner.posts
    else:
        page["properties"]["Private"] = {"type": "checkbox", "checkbox": True}
        page["last_edited_time"] = "2026-03-02T10:00:00.000Z"
        owner.say("/drafts")
        assert "zebra" not in owner.version().body


def test_nextclouds_own_tools_keep_to_it(owner, models, cloud):
    owner.configure(never_publish=["Journal"])
    cloud.upload("Journal/Lawyer.md", SECRET, None)
    cloud.upload("Marked.md", f"{SECRET} #private", None)
    tries = [
        calls("list_files", folder="Journal"),
        calls("read_file", path="/Marked.md"),
        calls("move_file", path="Journal", to="Open"),
    ]
    models.will(*tries, "Nothing.")
    owner.say("@research open it")
    assert "zebra" not in models.everything_shown() and "Lawyer" not in models.everything_shown()
    assert (cloud.disk / "Journal").exists()


def test_what_a_recipe_passes_on_is_not_the_owners_and_no_standing_approval_covers_notes(owner, models):
    owner.configure(never_publish=["Journal"])
    owner.write("notes/Journal/a.md", SECRET)
    owner.write("recipes/mine.yaml", PASSES_ON)
    models.will(reading(), "# Cold dough\n\nSourdough proved in the fridge for 12 to 16 hours tastes better. [e1]")
    owner.app.team.schedule.run_now("mine")
    told = " ".join(owner.notices())
    assert "zebra" not in models.everything_shown() and not owner.posts
    assert "Your own words" not in told and "will not name it" in told and "does not cover" in told
    assert not any(excerpt.is_owners for excerpt in owner.app.memory.pieces.excerpts(owner.piece()))


def mark_in_the_text(owner):
    owner.write("notes/Lawyer.md", f"{SECRET} #private")


def mark_in_the_settings(owner):
    owner.configure(never_publish=["Lawyer"])


def mark_by_renaming(owner):
    owner.configure(never_publish=["_*"])
    (owner.home.path / "notes/Lawyer.md").rename(owner.home.path / "notes/_old.md")


def mark_and_rename_at_once(owner):
    (owner.home.path / "notes/Lawyer.md").unlink()
    owner.write("notes/Other.md", f"{SECRET}\n\n#private")


def mark_and_then_delete(owner):
    mark_in_the_text(owner)
    owner.app.team.screening.screen(owner.piece())
    (owner.home.path / "notes/Lawyer.md").unlink()


@pytest.fixture(
    params=[mark_in_the_text, mark_in_the_settings, mark_by_renaming, mark_and_rename_at_once, mark_and_then_delete]
)
def mark(request, owner):
    """Withholds a note that a waiting draft draws on."""
    owner.write("notes/Lawyer.md", SECRET)
    assert "zebra" in owner.draft(DRAWS_ON_IT).text
    return lambda: request.param(owner)


def test_a_note_marked_while_its_draft_waits_is_taken_out_and_shown_again(owner, mark):
    mark()
    told = " ".join(reply.text for reply in owner.replies("approve") + owner.app.memory.conversation.replies_to(1))
    assert "withheld now" in told and not owner.posts
    owner.say("approve")
    assert "three loaves" in owner.posts["cold-dough.md"] and "zebra" not in owner.posts["cold-dough.md"]


def test_a_note_marked_while_its_post_is_scheduled_stops_it(owner, mark):
    owner.say("/approve tomorrow")
    mark()
    assert "will not go out" in " ".join(days_later(owner, 3)) and not owner.posts


def test_a_revision_and_an_assistant_see_nothing_of_it(owner, models, mark):
    mark()
    assert "zebra" not in call(owner, "read_draft", piece=1).content[0].text
    models.will(ARTICLE)
    owner.say("/revise #1.1 -- warmer")
    assert "zebra" not in models.prompt()


def test_going_back_does_not_bring_it_back(owner, mark):
    mark()
    owner.say("/drafts")
    assert "withheld now" in " ".join(reply.text for reply in owner.replies("/back 1"))
    assert "zebra" not in owner.version().body


def test_an_edit_on_the_blog_does_not_make_its_words_the_owners(owner):
    owner.write("notes/Lawyer.md", SECRET)
    owner.draft(DRAWS_ON_IT)
    owner.say("approve")
    owner.write("site/content/posts/cold-dough.md", f"{owner.posts['cold-dough.md']}\nA line of my own.\n")
    for text in ("/update cold-dough", "/unpublish 1", "yes"):
        owner.say(text)
    mark_in_the_text(owner)
    owner.say("/drafts")
    assert "zebra" not in owner.version().body and "A line of my own" in owner.version().body


def test_a_new_never_publish_line_is_acted_on_at_once(owner):
    owner.write("notes/Lawyer.md", SECRET)
    owner.draft(DRAWS_ON_IT)
    mark_in_the_settings(owner)
    owner.app.current_team()
    assert "zebra" not in owner.version().body


def test_taking_the_mark_off_gives_the_first_version_back(owner):
    owner.write("notes/Lawyer.md", SECRET)
    owner.draft(DRAWS_ON_IT)
    mark_in_the_text(owner)
    owner.say("/drafts")
    owner.write("notes/Lawyer.md", SECRET)
    owner.say("/back 1")
    owner.say("approve")
    assert "zebra" in owner.posts["cold-dough.md"]


def test_an_earlier_answer_from_it_leaves_the_history(owner, models):
    owner.write("notes/Lawyer.md", SECRET)
    models.will(SECRET, "Hello.")
    assert "zebra" in owner.say("what do my notes say about sourdough?").text
    mark_in_the_text(owner)
    owner.say("hello")
    assert "zebra" not in models.prompt()


@pytest.mark.parametrize("earlier", ["/show 1", "/drafts", "reject", "/revise"])
def test_the_history_the_desk_and_a_question_show_nothing_of_it(owner, models, earlier):
    owner.write("notes/Lawyer.md", SECRET)
    owner.draft(DRAWS_ON_IT.replace("# Cold dough", "# The zebra"))
    owner.say("/submit", attached="# Mine\n\nAnother draft.")
    owner.say("/show 1")
    if earlier == "/revise":
        owner.say("/new")
    assert "zebra" in owner.say(earlier).text
    mark_in_the_text(owner)
    owner.ask("@coordinator what is open?", "list_drafts", "Those.")
    assert "zebra" not in models.prompt() and "Lawyer" not in models.prompt()


def test_a_small_model_is_shown_nothing_of_it(owner, models):
    owner.write("notes/Lawyer.md", SECRET)
    owner.draft(DRAWS_ON_IT.replace("# Cold dough", "# The zebra"))
    owner.configure(model_url=f"{models.url}/v1", model="tiny:2b")
    mark_in_the_text(owner)
    models.received.clear()
    models.routine.clear()
    models.will("The start.")
    owner.say("what is the weakest bit?")
    assert "three loaves" in models.prompt() and "zebra" not in models.everything_shown()


def test_a_model_that_reads_an_earlier_version_sees_nothing_of_it(owner, models, mark):
    mark()
    owner.ask("@coordinator what did it say at first?", "read_piece", "Much the same.", piece=1, version=1)
    assert "three loaves" in models.prompt()
    assert "zebra" not in models.prompt() and "Lawyer" not in models.prompt()


def test_a_model_cannot_read_what_a_recipe_passed_on_from_it(owner, models):
    owner.write("notes/Lawyer.md", SECRET)
    owner.write("recipes/mine.yaml", PASSES_ON)
    models.will(reading(), "# Cold dough\n\nSourdough proved in the fridge for 12 to 16 hours tastes better.")
    owner.app.team.schedule.run_now("mine")
    owner.notices()
    mark_in_the_text(owner)
    owner.ask("@coordinator where did that come from?", "read_piece", "A recipe.", piece=1)
    assert "zebra" not in models.prompt() and "Lawyer" not in models.prompt()


def test_a_link_sent_before_its_note_was_marked_leaves_the_history(owner, models):
    owner.write("notes/Lawyer.md", SECRET)
    owner.draft(note=f"{NOTE} See [[Lawyer]].")
    mark_in_the_text(owner)
    owner.ask("@coordinator what did I say?", "read_piece", "That.", piece=1)
    assert "Lawyer" not in models.prompt()


def test_a_proposal_for_the_settings_shows_a_model_no_withheld_name(owner, models):
    owner.configure(never_publish=["Lawyer"])
    owner.ask("@coordinator keep my diary out too", "set_setting", setting="never_publish", value="Diary")
    owner.ask("@coordinator what has changed?", "list_changes", "Nothing yet.")
    assert "Withhold more notes" in models.prompt() and "Lawyer" not in models.everything_shown()


def test_comments_and_keys_in_a_submitted_article_go_nowhere(owner):
    owner.configure(paste_channels=["x"])
    article = f"# Mine\n\n<!-- TODO: zebra -->\n\nOne %% zebra %% with {KEY}.\n\n<!--more-->\n\n`<!-- code -->`"
    replies = owner.replies("/submit", attachments=[str(owner.write("a.md", article))])
    assert "2 hidden comments" in replies[0].text and "[secret]" in replies[1].text
    assert "**Description:** One with" in replies[-1].text
    owner.say("approve all")
    assert owner.posts["mine.md"].endswith("One with [secret].\n\n<!--more-->\n\n`<!-- code -->`\n")
    stored = str(owner.app.memory.store.rows("SELECT post FROM releases")) + replies[-1].text
    assert "zebra" not in stored and KEY not in stored


def test_a_key_saved_after_the_article_was_submitted_is_not_published(owner):
    owner.say("/submit", attached="# Mine\n\nThe password is tr0ub4dor.")
    owner.add_secrets(CMS_PASSWORD="tr0ub4dor")
    owner.say("approve")
    assert not owner.posts
    owner.say("approve")
    assert "The password is [secret]." in owner.posts["mine.md"]


@pytest.mark.parametrize("comment", [f"%% {'zebra ' * 900} %%", "<!-- zebra\n\nSourdough zebra."])
def test_comments_in_notes_reach_no_writer(owner, models, comment):
    owner.write("notes/Bread.md", f"Sourdough proved in the fridge for 12 to 16 hours tastes better. {comment}")
    owner.write("voice/style.md", "Plain. <!-- zebra -->")
    assert "confidential parts in notes/Bread.md" in owner.draft(note=f"{NOTE} %% zebra %%").text
    assert "zebra" not in models.everything_shown()


def test_search_and_read_print_no_key(owner, masthead):
    note = owner.write("notes/Keys.md", f"The sourdough key is {KEY}.")
    printed = masthead("search", "sourdough key")[1] + masthead("read", note)[1]
    assert printed.count("[secret]") == 2 and KEY not in printed


def test_the_owner_is_shown_the_description_slug_and_tags(owner):
    text = owner.say("/submit", attached="---\ntags: [a, b]\nslug: own\n---\n# Mine\n\nFirst one. Second.").text
    assert "**Description:** First one." in text and "`own`" in text and "a, b" in text


def test_a_name_that_a_draft_took_from_a_link_goes_when_its_note_is_marked(owner):
    owner.write("notes/Quillfeather.md", "Fees.")
    owner.write("notes/Open.md", "Sourdough in the fridge was recommended by [[Quillfeather]].")
    owner.draft(f"{ARTICLE}\n\nSourdough in the fridge was recommended by Quillfeather.")
    owner.write("notes/Quillfeather.md", "Fees. #private")
    owner.say("approve")
    owner.say("approve")
    assert "Quillfeather" not in owner.posts["cold-dough.md"]


def test_a_note_that_only_links_to_a_withheld_one_stays_a_source(owner):
    owner.write("notes/Quillfeather.md", "Fees.")
    owner.write("notes/Open.md", "Sourdough in the fridge rises by 40 percent. See [[Quillfeather]].")
    owner.draft(f"{ARTICLE}\n\nSourdough in the fridge rises by 40 percent.")
    owner.write("notes/Quillfeather.md", "Fees. #private")
    owner.say("approve")
    assert "40 percent" in owner.posts["cold-dough.md"]
    assert "Quillfeather" not in str(owner.app.memory.pieces.excerpts(owner.piece()))


def test_the_owner_is_told_once_that_a_post_draws_on_a_note_that_is_withheld_now(owner, models):
    owner.draft()
    owner.say("approve")
    owner.configure(never_publish=["Bread"])
    models.will("Hello.")
    for text in ("/drafts", "/drafts", "@coordinator hello"):
        owner.say(text)
    told = [reply for reply in owner.app.memory.conversation.posted_after("terminal", 0) if "withheld" in reply.text]
    assert len(told) == 1 and "#1" in told[0].text and "Bread.md" not in models.prompt()


def test_a_submitted_article_names_no_withheld_note(owner):
    owner.write("notes/Lawyer.md", "#private")
    replies = owner.replies("/submit", attached="# Mine\n\nSee [[Lawyer]], ![[Lawyer]] and [[Bread]].")
    assert "1 open problem" in owner.say("approve").text
    owner.say("approve anyway")
    assert "withheld note" in replies[0].text and "See (private), (private) and Bread." in owner.posts["mine.md"]


def test_an_article_that_only_speaks_of_such_things_is_published_whole(owner):
    body = 'Use `%%time` on #private fields.\n\n```\nnever_publish: [A]\n```\n\n<pre>printf("%%d")</pre>\n\nThe end.'
    owner.say("/submit", attachments=[str(owner.write("a.md", f"# Mine\n\n{body}"))])
    owner.say("approve")
    assert owner.posts["mine.md"].endswith(f"{body}\n") and owner.version().description.endswith("fields.")


@pytest.mark.parametrize("marked", ["file", "picture"])
def test_a_submitted_note_or_its_picture_that_is_withheld_later_does_not_go_out(owner, models, marked):
    owner.write("notes/Garden/bed.svg", "<svg/>")
    text = "---\ntitle: Zqbees\n---\nZqhives hum.\n\n![](Garden/bed.svg)"
    owner.say("/submit", attachments=[str(owner.write("notes/bees.md", text))])
    owner.say("approve for tomorrow at 9")
    if marked == "file":
        owner.write("notes/bees.md", text.replace("\n---", "\npublish: false\n---"))
    else:
        owner.configure(never_publish=["Garden"])
    assert "withheld now" in " ".join(make_due(owner)) and not owner.posts
    models.will(calls("read_piece", piece=1), "Nothing.")
    owner.say("what was in it?")
    assert "Zq" not in models.everything_shown()


def test_a_note_that_was_attached_as_material_and_is_withheld_later_does_not_go_out(owner, models):
    models.will(reading(), ARTICLE)
    owner.say("/write", attachments=[str(owner.write("notes/story.md", NOTE))])
    owner.write("notes/story.md", f"{NOTE} #private")
    owner.say("approve anyway")
    assert not owner.posts and "Sundays" not in owner.version().body + owner.piece().said


@pytest.mark.parametrize(
    "labelled",
    [
        "CONFIDENTIAL: {}",
        "A line above.\n**Off the record:** {}",
        "> [!warning] Confidential\n> First.\n>\n> {}",
        "> [!private]\n> {}",
        "## Not for publication\nFirst.\n\n### Deeper\n\n{}\n\n## Open again",
        "## Fees (under NDA)\n\n- {}\n\n# Open again",
        "Not for the blog:\n\nFirst.\n\n{}\n\n## Open again",
        "- Client (confidential)\n  - {}\n- Another item",
        "{}\nThat is wrapped - NOT for blog",
        "1. Vertraulich: {}",
        "Tiles work. (off the record: {})",
        "🔒 {}",
        "## Private notes\r\n{}\r\n## Open again",
        "**Internal**\n\n{}\n\n## Open again",
        "**CONFIDENTIAL - board papers**\n\n{}\n\n## Open again",
    ],
)
def test_a_labelled_part_is_left_out_and_the_rest_is_used(owner, models, labelled):
    text = f"Sourdough likes rye.\n\n{labelled.format(SECRET)}\n\nSourdough likes spelt."
    owner.write("notes/Open.md", text)
    shown = asked(owner, models)
    assert "likes rye" in shown and "likes spelt" in shown and "zebra" not in shown


@pytest.mark.parametrize(
    "marked",
    [
        "---\ntags: [client, nda]\n---\n{}",
        "{} #confidential",
        "# Saltgrass (confidential)\n\n{}",
        "**STRICTLY CONFIDENTIAL**\n\n{}",
        "# The mill\n**CONFIDENTIAL - client file**\n\n{}",
        "Private: for my eyes only.\n\n{}",
        "# The mill\n\n> [!warning] Under NDA\n> Until next spring.\n\n{}",
        "{}\n\nRemember that this file is strictly confidential.",
        "{}\n\nConfidential - do not share",
    ],
)
def test_a_label_on_a_whole_note_withholds_it(owner, models, masthead, marked):
    owner.write("notes/Lawyer.md", marked.format(SECRET))
    assert "zebra" not in asked(owner, models)
    assert "1 of 2 notes" in masthead("check")[1]


@pytest.mark.parametrize(
    "text",
    [
        "{} They signed an NDA, and the talks were confidential.",
        "Private, public or not: {}",
        "```cpp\nprivate:\n```\n\n{}",
        "---\ntags: [confidential computing]\n---\n{}",
    ],
)
def test_such_words_in_a_sentence_or_in_code_are_no_label(owner, models, text):
    owner.write("notes/Open.md", text.format(SECRET))
    assert "zebra" in asked(owner, models)


@pytest.mark.parametrize("name", ["clients", "The Saltgrass job"])
def test_any_agent_withholds_at_once_and_it_can_be_undone(owner, models, name):
    owner.write("notes/Clients/a.md", f"# The Saltgrass job\n\n{SECRET}")
    assert "its 1 note" in owner.ask(f"@writer never use {name} again", "withhold", note=name).text
    assert "zebra" not in asked(owner, models)
    owner.say("/undo")
    assert "zebra" in asked(owner, models)


def test_a_name_that_withholds_nothing_is_refused(owner):
    assert "No note or folder is called “Cleints”" in owner.say("/withhold Cleints").text
    assert "Cleints" not in owner.read("masthead.yaml")


def test_a_rule_about_a_folder_leads_to_withholding_it(owner, models):
    owner.write("notes/Clients/a.md", SECRET)
    assert "zebra" in asked(owner, models)
    assert "Withhold the folder `Clients`?" in owner.say("/rule never use my clients folder").text
    owner.say("yes")
    owner.say("/new")
    assert "zebra" not in asked(owner, models)


def test_the_owner_alone_hears_once_why_a_note_is_not_used(owner, models):
    owner.write("notes/Methods/No-shows.md", f"{SECRET} #private")
    asked(owner, models)
    told = []
    for _ in range(2):
        models.will("I have no such note.")
        told += [reply.text for reply in owner.replies("@coordinator why not my no-shows note?")]
    assert sum("`notes/Methods/No-shows.md`" in text for text in told) == 1
    assert "Methods" not in models.prompt()


def test_a_labelled_part_of_an_attached_article_is_left_out_and_the_owner_is_told(owner):
    article = (
        f"# Doors\n\n## Confidential computing\n\nDoors leak.\n\n> [!warning] Confidential\n> {SECRET}\n\nSeal them."
    )
    assert "under a label" in owner.replies("/submit", attached=article)[0].text
    assert owner.version().body == "## Confidential computing\n\nDoors leak.\n\nSeal them."


@pytest.mark.parametrize(
    "part", ["## Private{0}zebra{0}## Open", "> [!private]\n> zebra\n", "- Private: zebra{0}- Open"]
)
def test_blank_lines_do_not_change_what_a_label_covers(part):
    for before, within, after in itertools.product(["\n", "\n\n", "\n \n"], repeat=3):
        left = without_labelled_parts(f"# Title{within}Rye.{before}{part.format(within)}{after}Spelt.")
        assert "zebra" not in left and "Rye." in left and "Spelt." in left


@pytest.mark.parametrize("hidden", ["CONFIDENTIAL: {}", "## Not for publication\n\n{}", "%% {} %%"])
@pytest.mark.parametrize("is_scheduled", [False, True])
def test_a_part_that_is_set_aside_later_leaves_the_draft_and_the_rest_stays(owner, hidden, is_scheduled):
    harmless = "Sourdough in the fridge smells of quinces."
    owner.write("notes/Lawyer.md", f"{harmless}\n\n{SECRET}")
    assert "zebra" in owner.draft(f"{DRAWS_ON_IT} {harmless}").text
    if is_scheduled:
        owner.say("/approve tomorrow")
    owner.write("notes/Lawyer.md", f"{harmless}\n\n{hidden.format(SECRET)}")
    days_later(owner, 3) if is_scheduled else owner.say("approve")
    assert not owner.posts
    owner.say("/approve 1")
    assert "quinces" in owner.posts["cold-dough.md"] and "zebra" not in owner.posts["cold-dough.md"]


def test_a_note_with_a_label_that_is_merely_reworded_stops_nothing(owner):
    owner.write("notes/Lawyer.md", f"{SECRET}\n\nCONFIDENTIAL: the fridge cost 900.")
    owner.draft(DRAWS_ON_IT)
    owner.write("notes/Lawyer.md", "Sourdough hides things.\n\nCONFIDENTIAL: the oven cost 900.")
    owner.say("approve")
    assert "zebra" in owner.posts["cold-dough.md"]


def test_no_removal_is_claimed_where_the_draft_used_nothing_of_the_note(owner):
    owner.write("notes/Lawyer.md", SECRET)
    owner.draft()
    pieces = owner.app.memory.pieces
    with_a_note = pieces.add_version(owner.piece(), replace(owner.version(), note="I left the zebra out."))
    pieces.move(owner.piece(), "waiting", version=with_a_note.number)
    mark_in_the_text(owner)
    owner.say("/drafts")
    told = " ".join(reply.text for reply in owner.app.memory.conversation.replies_to(1))
    assert "the text is as it was" in told and "I have taken out" not in told
