import io
import shutil
import threading
import zipfile

import numpy as np
import pytest

from tests.owner import json_lines


def word_file(text):
    body = f"<w:document xmlns:w='http://schemas.openxmlformats.org/wordprocessingml/2006/main'><w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>"
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", body)
    return data.getvalue()


def pdf_file(text):
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 99]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<<>>stream\nBT /F 12 Tf 9 50 Td ({text}) Tj ET\nendstream endobj\ntrailer<</Root 1 0 R>>"
    ).encode()


@pytest.fixture
def search(masthead):
    return lambda *arguments: json_lines(masthead("search", *arguments, "--json")[1])[0]["hits"]


def test_every_kind_of_document_is_searched_and_a_bad_one_named(owner, masthead, search):
    owner.write("notes/a.docx", word_file("Otters in Word."))
    owner.write("notes/b.PDF", pdf_file("Otters in print."))
    owner.write("notes/c.html", "<html><body><article><p>Otters on a page.</p></article></body></html>")
    owner.write(
        "notes/d.md", "---\ndate: 2020-05-01\n---\nOtters by the [[River|river]], see [this](https://a.example)."
    )
    owner.write("notes/bad.pdf", "%PDF nonsense")
    owner.write("notes/bad.docx", "nonsense")
    assert masthead("search", "otters")[2].count("is damaged") == 2
    hits = {hit["place"]: hit for hit in search("otters")}
    assert set(hits) == {"a.docx", "b.PDF", "c.html", "d.md"}
    assert (hits["d.md"]["text"], hits["d.md"]["date"]) == ("Otters by the river, see this.", "2020-05-01")
    assert len(search("otters", "--since", "2021-01-01")) == 3


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("明天我们去北京吃烤鸭。", "北京"),
        ("猫が好きです", "猫"),
        ("東京タワーに行った", "タワー"),
        ("मुझे किताब पसंद है", "किताब"),
        ("Кошка спит", "кошка"),
    ],
)
def test_keywords_work_in_any_script(owner, search, text, query):
    owner.write("notes/x.md", text)
    assert [hit["text"] for hit in search(query)] == [text]


def test_chats_and_posts_are_searched_and_can_be_filtered(owner, search):
    owner.draft()
    owner.say("approve")
    assert {hit["source"] for hit in search("fridge")} == {"notes", "conversation", "published"}
    assert {hit["source"] for hit in search("fridge", "--source", "published")} == {"published"}


def test_edits_and_deletions_are_followed_but_a_missing_folder_empties_nothing(owner, masthead, search):
    note = owner.write("notes/x.md", "Otters.")
    assert search("otters")
    note.write_text("Badgers now.")
    assert search("badgers") and not search("otters")
    shutil.rmtree(note.parent)
    assert "is missing" in masthead("search", "badgers")[2] and search("badgers")


def test_meaning_finds_what_shares_no_word(owner, search, needs_model):
    needs_model("Xenova/all-MiniLM-L6-v2")
    owner.write("notes/x.md", "The physician prescribed antibiotics.")
    assert not search("doctor medicine")
    owner.configure(embedding_model="Xenova/all-MiniLM-L6-v2")
    assert [hit["place"] for hit in search("doctor medicine")] == ["x.md"]


def test_changing_the_embedding_model_rebuilds_the_vectors(owner, search, monkeypatch):
    monkeypatch.setattr("integrations.models.embeddings.Embedder.is_downloaded", True)
    monkeypatch.setattr(
        "integrations.models.embeddings.Embedder.embed", lambda self, texts: np.ones((len(texts), len(self.name)))
    )
    for name in ("a/short", "a/much-longer"):
        owner.configure(embedding_model=name)
        assert search("zzz")


def test_an_action_can_read_the_notes_while_another_thread_refreshes_and_searches_them(owner):
    library = owner.app.team.library
    other = threading.Thread(target=lambda: (library.sync(["notes"]), library.search("fridge", 3)), daemon=True)
    with owner.app.memory.store.transaction():
        other.start()
        # Long enough for it to take its turn, and then to wait for the store.
        other.join(0.3)
        library.sync(["notes"])
        assert [hit.place for hit in library.search("fridge", 3)] == ["Bread.md"]
    other.join(20)
    assert not other.is_alive() and len(library.entries(["notes"])) == 1
