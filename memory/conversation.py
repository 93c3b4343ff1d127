"""The stored inbox and outbox, which together are the chat history."""

import math
import time
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple

from memory.messages import ASSISTANT, Message, Order, Reply
from memory.store import Store, quoted, typed

MESSAGE_COLUMNS = quoted(field.name for field in fields(Message))
DAY = "date(sent_at, 'unixepoch')"
REPLY_COLUMNS = ", ".join(field.name for field in fields(Reply))


class Turn(NamedTuple):
    chat: str
    at: float
    words: Message | Reply


class Conversation:
    def __init__(self, store: Store) -> None:
        self._store = store

    def accept(self, message: Message) -> int:
        return self._store.insert("inbox", **asdict(message) | {"id": None})

    def rewrite(self, message: Message) -> None:
        self._store.update("inbox", {"id": message.id}, **asdict(message))

    def unanswered(self, chat: str, limit: int = 50) -> list[Message]:
        """Oldest first."""
        return self._messages("chat = ? AND answered_at IS NULL ORDER BY id LIMIT ?", chat, limit)

    def has_unread_files(self) -> bool:
        """Whether a waiting message, in any chat, has a file that is still to be read."""
        return any(message.is_unread for message in self._messages("answered_at IS NULL"))

    def waiting_after(self, message_id: int) -> list[Message]:
        """The owner's, in any chat."""
        return self._messages("answered_at IS NULL AND chat != ? AND id > ?", ASSISTANT, message_id)

    def next_unanswered(self, chat: str) -> Message | None:
        return next(iter(self.unanswered(chat, 1)), None)

    def message(self, message_id: int | None) -> Message | None:
        return next(iter(self._messages("id = ?", message_id)), None)

    def is_waiting(self, message_id: int | None) -> bool:
        return bool(self._store.value("SELECT answered_at IS NULL FROM inbox WHERE id = ?", message_id))

    def note_done(self, message: Message, order: Order) -> None:
        self._store.rows("UPDATE inbox SET done = json_insert(done, '$[#]', json(?)) WHERE id = ?", order, message.id)

    def take_off_the_record(self, message: Message, remarks: Sequence[str]) -> None:
        known = self._store.value("SELECT off_the_record FROM inbox WHERE id = ?", message.id)
        self._store.update("inbox", {"id": message.id}, off_the_record=list(dict.fromkeys([*known, *remarks])))

    def with_confidences(self) -> list[Message]:
        return self._messages("off_the_record != '[]'")

    def mark_answered(self, message: Message) -> bool:
        """False if it had been answered already."""
        return self._store.update("inbox", {"id": message.id, "answered_at": None}, answered_at=time.time())

    def post(self, chat: str, reply: Reply) -> int:
        return self._store.insert("outbox", **asdict(reply) | {"id": None}, chat=chat, created_at=time.time())

    def undelivered(self, chat: str) -> list[Reply]:
        return self._replies("chat = ? AND delivered_at IS NULL ORDER BY id", chat)

    def mark_delivered(self, reply: Reply, at: float | None = None) -> None:
        self._store.update("outbox", {"id": reply.id, "delivered_at": None}, delivered_at=at or time.time())

    def reply(self, reply_id: int) -> Reply | None:
        return next(iter(self._replies("id = ?", reply_id)), None)

    def replies_to(self, message_id: int) -> list[Reply]:
        return self._replies("cause = ? ORDER BY id", message_id)

    def posted_after(self, chat: str, reply_id: int) -> list[Reply]:
        return self._replies("chat = ? AND id > ? ORDER BY id", chat, reply_id)

    def news_after(self, reply_id: int) -> list[Reply]:
        """Of every chat."""
        return self._replies("id > ? AND kind NOT IN ('echo', 'login') ORDER BY id", reply_id)

    def newest_reply(self) -> int:
        return self._store.value("SELECT max(id) FROM outbox") or 0

    def last_about(self, piece: int) -> Reply | None:
        return next(iter(self._replies("piece = ? ORDER BY id DESC LIMIT 1", piece)), None)

    def latest(self, limit: int, before: float = math.inf) -> list[Turn]:
        """The last turns of all the chats together, oldest first."""
        sql = """
            SELECT * FROM (SELECT id, chat, sent_at AS at, 1 AS said FROM inbox
                           WHERE sent_at < ?2 ORDER BY sent_at DESC LIMIT ?1) UNION ALL
            SELECT * FROM (SELECT id, chat, created_at, 0 FROM outbox
                           WHERE kind != 'echo' AND created_at < ?2 ORDER BY created_at DESC LIMIT ?1)
            ORDER BY at, id
        """
        return self._turns(self._store.rows(sql, limit, before)[-limit:])

    def about(self, piece: int, limit: int) -> list[Turn]:
        """What was said of a piece, what led to that, and what was said in reply to it. Oldest first."""
        sql = """
            WITH asked AS (SELECT id FROM inbox WHERE reply_to IN (SELECT id FROM outbox WHERE piece = ?1))
            SELECT id, chat, sent_at AS at, 1 AS said FROM inbox
            WHERE id IN (SELECT id FROM asked UNION SELECT cause FROM outbox WHERE piece = ?1) UNION ALL
            SELECT id, chat, created_at, 0 FROM outbox
            WHERE (piece = ?1 OR cause IN asked) AND kind NOT IN ('echo', 'login') ORDER BY at, id
        """
        return self._turns(self._store.rows(sql, piece)[-limit:])

    def draft_shown(self, piece: int, version: int) -> Reply | None:
        where = "piece = ? AND version = ? AND kind = 'draft' ORDER BY id DESC LIMIT 1"
        return next(iter(self._replies(where, piece, version)), None)

    def stamp(self) -> str:
        """Changes with each message, answer and reply."""
        waiting = "SELECT count(*) FROM inbox WHERE answered_at IS NULL"
        return str(
            self._store.value(f"SELECT printf('%d %d %d', max(id), ({waiting}), ?) FROM inbox", self.newest_reply())
        )

    def seen(self, message: Message, limit: int) -> list[Reply]:
        """The newest replies that the owner could have read before sending `message`, newest first."""
        where = "chat = ? AND id > ? AND delivered_at <= ? ORDER BY id DESC LIMIT ?"
        return self._replies(where, message.chat, self._start(message.chat)["reply"], message.sent_at, limit)

    def last_about_a_piece(self, message: Message) -> Reply | None:
        where = "chat = ? AND id > ? AND delivered_at <= ? AND piece IS NOT NULL ORDER BY id DESC LIMIT 1"
        found = self._replies(where, message.chat, self._start(message.chat)["reply"], message.sent_at)
        return next(iter(found), None)

    def open_questions(self, shown_before: float, limit: int) -> list[Reply]:
        """Those of every chat that have buttons, newest first. One not yet shown counts as shown at infinity."""
        is_open = "kind = 'question' AND NOT settled AND buttons != '[]'"
        where = f"{is_open} AND ifnull(delivered_at, 9e999) <= ? ORDER BY id DESC LIMIT ?"
        return self._replies(where, shown_before, limit)

    def settle(self, question: Reply) -> bool:
        """False if it had been settled already."""
        return self._store.update("outbox", {"id": question.id, "settled": False}, settled=True)

    def was_shown(self, piece: int, version: int, before: float) -> bool:
        where = "piece = ? AND version = ? AND kind = 'draft' AND delivered_at <= ? LIMIT 1"
        return bool(self._replies(where, piece, version, before))

    def said_before(self, message: Message, limit: int) -> list[Message]:
        """The owner's earlier messages in this conversation, oldest first."""
        where = "chat = ? AND id > ? AND id < ? ORDER BY id DESC LIMIT ?"
        return self._messages(where, message.chat, self._start(message.chat)["message"], message.id, limit)[::-1]

    def history(self, message: Message, limit: int) -> list[Message | Reply]:
        """The conversation before `message`, notices included, oldest first."""
        start = self._start(message.chat)
        sql = """
            SELECT * FROM (SELECT id, sent_at AS at, 1 AS said FROM inbox
                           WHERE chat = ?1 AND id > ?2 AND id < ?3 ORDER BY id DESC LIMIT ?5) UNION ALL
            SELECT * FROM (SELECT id, created_at, 0 FROM outbox WHERE chat = ?1 AND id > ?4 AND cause IS NOT ?3
                           AND kind NOT IN ('login', 'transcript') ORDER BY id DESC LIMIT ?5)
            ORDER BY at, id
        """
        rows = self._store.rows(sql, message.chat, start["message"], message.id, start["reply"], limit)[-limit:]
        chosen = "id IN (SELECT value FROM json_each(?))"
        said = {turn.id: turn for turn in self._messages(chosen, [row["id"] for row in rows if row["said"]])}
        told = {turn.id: turn for turn in self._replies(chosen, [row["id"] for row in rows if not row["said"]])}
        return [said[row["id"]] if row["said"] else told[row["id"]] for row in rows]

    def in_words(self, limit: int) -> list[Message]:
        """The owner's latest messages that were neither a button nor a command, newest first."""
        where = """chat != ? AND ifnull("order", 'null') = 'null' AND text NOT LIKE '/%' ORDER BY id DESC LIMIT ?"""
        return self._messages(where, ASSISTANT, limit)

    def answered_after(self, message_id: int) -> list[Message]:
        return self._messages("id > ? AND answered_at IS NOT NULL ORDER BY id", message_id)

    def days(self) -> dict[str, str]:
        """Each day on which the owner wrote, with a stamp that changes when what they said that day does."""
        stamp = "printf('%d %d', max(id), sum(json_array_length(off_the_record)))"
        sql = f"SELECT {DAY} AS day, {stamp} AS stamp FROM inbox WHERE answered_at IS NOT NULL GROUP BY day"
        return {row["day"]: row["stamp"] for row in self._store.rows(sql)}

    def said_on(self, day: str) -> list[Message]:
        """Without commands, which are most of a busy day."""
        return self._messages(f"{DAY} = ? AND answered_at IS NOT NULL AND text NOT LIKE '/%' ORDER BY id", day)

    def start_afresh(self, message: Message) -> None:
        """Everything up to `message` stays stored, but is no longer the context of what follows."""
        self._store.keep(f"start of {message.chat}", {"message": message.id, "reply": self.newest_reply()})

    def close_everything(self) -> None:
        """Nothing that waits now will be answered or delivered."""
        self._store.rows("UPDATE inbox SET answered_at = sent_at WHERE answered_at IS NULL")
        self._store.rows("UPDATE outbox SET delivered_at = created_at WHERE delivered_at IS NULL")

    def _turns(self, rows: list[dict[str, Any]]) -> list[Turn]:
        found = ((row, self.message(row["id"]) if row["said"] else self.reply(row["id"])) for row in rows)
        return [Turn(row["chat"], row["at"], words) for row, words in found if words]

    def _start(self, chat: str) -> Any:
        return self._store.kept(f"start of {chat}", {"message": 0, "reply": 0})

    def _messages(self, where: str, *values: Any) -> list[Message]:
        rows = self._store.rows(f"SELECT {MESSAGE_COLUMNS} FROM inbox WHERE {where}", *values)
        return [typed(Message, row) for row in rows]

    def _replies(self, where: str, *values: Any) -> list[Reply]:
        rows = self._store.rows(f"SELECT {REPLY_COLUMNS} FROM outbox WHERE {where}", *values)
        return [typed(Reply, row) for row in rows]
