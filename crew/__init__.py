"""The roster, the router, the coordinator and their tools."""

from memory.messages import ASSISTANT, Button, Message, Reply

__all__ = ["ASSISTANT", "Button", "Message", "Reply"]
