"""One file for each kind of document that is turned into text."""
