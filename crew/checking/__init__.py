"""The fact checker. It is independent of the writer, and knows only sentences and what was read."""
