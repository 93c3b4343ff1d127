"""Lets `python -m masthead` stand for the masthead command."""

import sys

from masthead.cli import main

sys.exit(main())
