"""Finding things: in the owner's own material and on the web."""
