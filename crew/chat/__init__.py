"""A message's way from the inbox to its actions and replies."""
