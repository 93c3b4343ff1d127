"""What the owner said in chat, as a source for the library. The team's own replies are never one."""

from dataclasses import dataclass

from integrations.documents import Document
from memory.conversation import Conversation


@dataclass(frozen=True)
class ConversationSource:
    conversation: Conversation
    name: str = "conversation"

    def listing(self) -> dict[str, str]:
        return self.conversation.days()

    def read(self, place: str) -> Document:
        return Document(f"Chat on {place}", "\n\n".join(self.conversation.said_on(place)))
