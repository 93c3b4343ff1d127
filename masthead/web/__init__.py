"""The web desk: pages that show the memory, and forms that send messages to the coordinator."""

CHAT = "web"
