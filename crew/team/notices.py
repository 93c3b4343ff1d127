"""News that nobody asked for. It goes to Telegram if that is set up, and otherwise waits for the next chat."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from memory.conversation import Conversation
from memory.messages import Reply


@dataclass(frozen=True)
class Notices:
    conversation: Conversation
    chat: Callable[[], str]
    redact: Callable[[str], str]

    def post(self, reply: Reply) -> None:
        self.conversation.post(
            self.chat(), replace(reply, text=self.redact(reply.text), agent=reply.agent or "masthead")
        )
