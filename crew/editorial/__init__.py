"""A piece's life, from brief to release."""
