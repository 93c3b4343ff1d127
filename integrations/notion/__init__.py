"""Notion, through notion-client."""
