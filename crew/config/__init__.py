"""The files that the owner edits: reading them, and changing them from chat."""
