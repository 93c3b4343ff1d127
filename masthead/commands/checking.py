"""masthead verify."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from crew.checking.checker import Checker
from crew.research.verification import verify_article
from integrations.documents import read_document
from integrations.errors import InputError
from integrations.files import decode, read_bytes
from masthead.app import App
from masthead.home import Home
from masthead.output import Output
from memory.records import Finding

MAX_BYTES = 200_000_000


def verify(home: Home, arguments: Namespace, output: Output) -> int:
    failures: list[str] = []
    supported = True
    with closing(App(home)) as app:
        checker, path = app.team.checker, Path(arguments.file)
        if arguments.pairs:
            results = _pairs(path, checker)
        else:
            checked = verify_article(read_document(path).text, checker, app.team.web, failures)
            results = ((number, text, finding) for number, (text, finding) in enumerate(checked, 1))
        for name, claim, finding in results:
            supported &= finding is None
            fields = {
                "id": name,
                "supported": finding is None,
                "reason": finding.reason if finding else "its sources say so",
            }
            fields |= {"claim": claim, "excerpt": finding.excerpt if finding else ""}
            output.result(
                fields,
                f"{name}. {finding.severity if finding else 'ok'}: {claim}"
                + (f"\n   {finding.reason}" if finding else ""),
            )
    for failure in failures:
        print(failure, file=sys.stderr)
    return int(not supported or bool(failures))


def _pairs(path: Path, checker: Checker) -> Iterator[tuple[Any, str, Finding | None]]:
    data = sys.stdin.buffer.read() if str(path) == "-" else read_bytes(path, MAX_BYTES)
    for number, line in enumerate(decode(data, path.name, MAX_BYTES).split("\n"), 1):
        try:
            row = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError):
            row = {}
        match row:
            case {"claim": str(claim), "evidence": list(evidence), **others}:
                yield others.get("id", number), claim, checker.verify(claim, list(map(str, evidence)))
            case None:
                continue
            case _:
                raise InputError(
                    f"{path.name}, line {number}: each line must be JSON with id, claim and a list of evidence."
                )
