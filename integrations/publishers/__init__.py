"""Places that a finished piece goes to."""
