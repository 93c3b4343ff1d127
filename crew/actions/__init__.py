"""Everything that can be done, one file for each subject, and the one function that does it."""
