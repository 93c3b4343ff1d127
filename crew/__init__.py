"""The roster, the router, the coordinator and their tools."""

from memory.messages import Button, Message, Reply

__all__ = ["Button", "Message", "Reply"]
