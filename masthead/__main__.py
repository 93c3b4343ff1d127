"""Lets `python -m masthead` stand for the masthead command."""

from masthead.cli import run

run()
