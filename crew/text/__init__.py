"""Words, times and exact forms, with no knowledge of anything else in Masthead."""
