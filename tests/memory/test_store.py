import sqlite3

import pytest

from memory.index import Entry, Index, Passage
from memory.pieces import Overtaken
from memory.records import State
from memory.store import Store


def test_a_failed_transaction_leaves_nothing(tmp_path):
    store = Store(tmp_path / "db")
    with pytest.raises(KeyError), store.transaction():
        with store.transaction():
            store.keep("a", 1)
        raise KeyError
    assert store.kept("a") is None


def test_a_store_from_a_newer_version_is_refused(tmp_path):
    Store(tmp_path / "db").rows("PRAGMA user_version = 999")
    with pytest.raises(sqlite3.DatabaseError, match="newer Masthead"):
        Store(tmp_path / "db")


def test_of_two_who_read_a_piece_one_moves_it(owner):
    owner.draft()
    pieces, piece = owner.app.memory.pieces, owner.piece()
    pieces.move(piece, State.REJECTED)
    with pytest.raises(Overtaken):
        pieces.move(piece, State.RELEASING)


def test_versions_are_immutable(owner):
    owner.draft()
    with pytest.raises(sqlite3.IntegrityError):
        owner.app.memory.store.update("versions", {"piece": 1}, body="other")


@pytest.mark.parametrize("query", ['bees" OR', "NEAR(bees", "title:bees*", "-bees AND"])
def test_a_query_is_words_and_never_syntax(tmp_path, query):
    index = Index(Store(tmp_path / "db"))
    index.put(Entry("notes", "a.md", "1"), [Passage("", "Bees swarm.")])
    assert [passage for passage, _ in index.matches([query, "swarm"], 5)] == [1]
