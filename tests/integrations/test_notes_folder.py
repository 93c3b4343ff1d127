import os
from datetime import date, datetime

import pytest

from crew.research.marks import marks_itself
from integrations.notes_folder import NotesFolder
from tests.owner import json_lines


@pytest.fixture
def read(tmp_path):
    def read(text, name="Note.md"):
        (tmp_path / name).write_text(text)
        os.utime(tmp_path / name, (datetime(2026, 3, 9, 12).timestamp(),) * 2)
        return NotesFolder(tmp_path).read(name)

    return read


def test_properties_are_found_by_name_and_value_and_nothing_is_warned_of(owner, masthead):
    owner.write("notes/Solaris.md", '---\ngenre: ["[[Sci-fi]]"]\nyear: 1972\n---\n')
    owner.write("notes/Stalker.md", "---\ntags: [films]\n---\n![[Films.base]]")
    owner.write("notes/Templates/Film.md", "---\ncreated: {{date}}\n---\n")
    for query, text in ("1972", "Solaris. genre: Sci-fi; year: 1972"), ("stalker", "Stalker"):
        _, printed, warnings = masthead("search", query, "--json")
        assert [hit["text"] for hit in json_lines(printed)[0]["hits"]] == [text] and not warnings


def test_properties_keep_links_as_links_and_hide_comments(read):
    note = read("---\nwith: [[Lawyer]]\nmood: fine %% zebra %%\nempty:\n---\nText.")
    assert note.text == "Note. with: [[Lawyer]]; mood: fine\n\nText."


def test_what_can_be_read_of_invalid_front_matter_is_read(read):
    note = read("---\ntitle: Bread: the second try\ntags:\n  - rye\nlast: {{date}}\n\nA stray line.\n---\nText.")
    assert (note.title, note.meta["tags"], note.text) == ("Bread: the second try", ["rye"], "A stray line.\n\nText.")
    assert not marks_itself(note)


@pytest.mark.parametrize(
    "mark",
    ["private: true", "private: maybe: so", "tags: [a, private", "#private", "  never_publish: true", "%% #private %%"],
)
def test_a_mark_in_invalid_front_matter_counts(read, mark):
    assert marks_itself(read(f"---\ntitle: Bread: the second try\n{mark}\n---\nText."))


def test_a_mark_in_front_matter_that_is_too_long_counts(read):
    assert marks_itself(read(f"---\nnote: {'a ' * 10_001}\npublish: false\n---\nText."))


@pytest.mark.parametrize(
    ("name", "properties", "day"),
    [
        ("2021-01-01.md", "date: 2020-05-01\ncreated: 2019-01-01", date(2020, 5, 1)),
        ("2021-01-01.md", "created: 2019-02-03T10:00", date(2019, 2, 3)),
        ("2021-01-01.md", "date: {{date}}", date(2021, 1, 1)),
        ("2021-13-45.md", "date: soon", date(2026, 3, 9)),
    ],
)
def test_a_notes_dates(read, name, properties, day):
    meta = read(f"---\n{properties}\n---\nText.", name).meta
    assert (meta["date"], meta["changed"]) == (day, "2026-03-09")


def test_linked_folders_are_followed_without_loops(tmp_path):
    for name in "notes/a.md", "shelf/deep/b.md":
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("Text.")
    links = {"notes/Shelf": "../shelf", "shelf/back": "../notes", "shelf/deep/up": "..", "notes/self": "self"}
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    folder = NotesFolder(tmp_path / "notes")
    assert folder.listing() == {place: folder.stamp(place) for place in ("a.md", "Shelf/deep/b.md")}
    assert folder.link_targets("Shelf/deep/b.md")[-1] == str(tmp_path / "shelf/deep/b.md")


def test_a_link_into_a_withheld_folder_is_withheld_also_once_it_is_moved_there(owner):
    owner.configure(never_publish=["Journal"])
    shelf, link = owner.write("shelf/a.md", "Otters.").parent, owner.home.path / "notes/Open"
    link.symlink_to(shelf)
    library = owner.app.team.library
    library.refresh()
    assert [hit.place for hit in library.search("otters", 5)] == ["Open/a.md"]
    link.unlink()
    link.symlink_to(shelf.rename(owner.home.path / "notes/Journal"))
    library.refresh()
    assert not library.search("otters", 5)
