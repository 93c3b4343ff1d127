"""Local speech to text."""
