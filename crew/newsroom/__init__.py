"""Unattended work on a beat: finding stories, choosing one, and looking back."""
