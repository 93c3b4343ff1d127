"""Hands the desk's messages to the coordinator, and tells Telegram what was decided here."""

import time
from collections.abc import Callable
from dataclasses import replace

from masthead.app import App
from masthead.web import CHAT
from masthead.workers import Workers
from memory.messages import Message
from memory.records import OPEN

# A command is answered well within this, so the page that follows it can show the answer.
QUICK_SECONDS = 2.0
ECHOED = "desk replies echoed up to"


class WebDoor:
    def __init__(self, app: App, report: Callable[[str], None]) -> None:
        self.app, self.doing = app, ""
        self.workers = Workers(app, CHAT, self._echo_decisions, report)
        app.progress.watchers.append(self._progress)

    def send(self, message: Message) -> int:
        message_id = self.app.accept(message)
        self.workers.wake()
        deadline = time.monotonic() + QUICK_SECONDS
        while self.app.memory.conversation.next_unanswered(CHAT) and time.monotonic() < deadline:
            time.sleep(0.005)
        return message_id

    def _progress(self, chat: str, doing: str) -> None:
        if chat == CHAT:
            self.doing = doing

    def _echo_decisions(self) -> None:
        memory, notices = self.app.memory, self.app.team.notices
        if not memory.conversation.posted_after(CHAT, memory.store.kept(ECHOED, 0)):
            return
        with memory.store.transaction():
            for reply in memory.conversation.posted_after(CHAT, memory.store.kept(ECHOED, 0)):
                decided = reply.piece and reply.kind != "draft" and memory.pieces[reply.piece].state not in OPEN
                if decided and notices.chat() == "telegram":
                    notices.post(replace(reply, text=f"At the desk: {reply.text}", kind="echo", cause=None))
                memory.store.keep(ECHOED, reply.id)
