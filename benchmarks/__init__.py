"""Measurements. Run them all with `python -m benchmarks`, or one with `python -m benchmarks.NAME`."""

import json
import sys
from pathlib import Path
from typing import Any

OWN_DATA = Path(__file__).with_name("data")
ROOT = Path(__file__).resolve().parents[1]
PUBLIC_DATA = ROOT.parent / "shared" / "data"


def public_rows(name: str) -> list[Any]:
    """Rows of a public evaluation set, which is kept beside the project and not in it."""
    path = PUBLIC_DATA / name
    if not path.exists():
        print(f"Skipped: {name} is not in ../shared/data", file=sys.stderr)
        return []
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
