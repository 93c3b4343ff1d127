"""The subcommands. Each takes the home, its arguments and the output, and returns the exit code."""

import sys
from collections.abc import Iterator


def inputs(argument: str) -> Iterator[str]:
    """The argument itself, or for "-" each line of standard input."""
    if argument == "-":
        yield from (line.lstrip("\ufeff").strip() for line in sys.stdin)
    else:
        yield argument
