"""The fact checker on whole articles: false findings in good ones, and planted errors found.

`python -m benchmarks.articles [FILE]` uses local models alone. With `large` after it, the model that is set up judges.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks import OWN_DATA
from benchmarks.search import home_with
from crew.checking.checker import Checker
from crew.checking.meaning import Meaning
from crew.checking.verdicts import Material
from crew.team.staff import Job, Staff
from memory.records import Excerpt, Finding

ROWS = 1000


def findings_in(body: str, article: dict[str, Any], checker: Checker, judge: tuple[Staff, Job] | None) -> list[Finding]:
    excerpts = [Excerpt(e["kind"], e["text"], e["title"], number=n) for n, e in enumerate(article["excerpts"], 1)]
    material = Material(excerpts, article.get("language", "en"), article["instructions"])
    return checker.review(body, material, [article["title"]], judge=judge).findings


def planted(articles: list[dict[str, Any]], checker: Checker, judge: tuple[Staff, Job] | None) -> None:
    """An error is found if a sentence that it changed or added is flagged, and was not flagged so before."""
    false: Counter[str] = Counter()
    errors: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    for article in articles:
        good = body = article["body"]
        # A large model is not shown the good text, or it would know where to look.
        before = [] if judge else findings_in(good, article, checker, None)
        false.update(finding.severity for finding in before)
        for error in article["errors"]:
            body = body.replace(error["old"], error["new"], 1)
        new = [finding for finding in findings_in(body, article, checker, judge) if finding.sentence not in good]
        new = [finding for finding in new if not any(_is_the_same(finding, other) for other in before)]
        for error in article["errors"]:
            errors[error["kind"]] += 1
            missed[error["kind"]] += not any(_overlap(finding.sentence, error["new"], body) for finding in new)
    if not judge:
        print(f"In {len(articles)} good articles: {false['problem']} problems and {false['doubt']} doubts")
    print(f"Planted errors flagged: {errors.total() - missed.total()} of {errors.total()}; missed: {dict(+missed)}")


def _is_the_same(finding: Finding, other: Finding) -> bool:
    is_alike = finding.sentence[:25] == other.sentence[:25] or finding.sentence[-25:] == other.sentence[-25:]
    return is_alike and finding.reason == other.reason


def _overlap(sentence: str, planted_text: str, body: str) -> bool:
    first, second = body.find(sentence), body.find(planted_text)
    return first < second + len(planted_text) and second < first + len(sentence)


def table(rows: int) -> None:
    lines = [f"| Plot {100 + n}x | {7 * n + 13} kg | £{3 * n + 5}.50 | {n % 90 + 3}% |" for n in range(rows)]
    head = "| Plot | Yield | Cost | Loss |\n|---|---|---|---|\n"
    parts = [head + "\n".join(lines[start : start + 20]) for start in range(0, rows, 20)]
    material = Material([Excerpt("note", text, number=number) for number, text in enumerate(parts, 1)])
    started = time.process_time()
    no_model: Any = None
    findings = Checker(Meaning(no_model, None)).review(head + "\n".join(lines), material).findings
    print(f"A table of {rows:,} rows: {time.process_time() - started:.2f} s of CPU, {len(findings)} findings")


if __name__ == "__main__":
    is_large = sys.argv[-1] == "large"
    file = next((Path(name) for name in sys.argv[1:] if name != "large"), OWN_DATA / "articles.jsonl")
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    with home_with({}) as app:
        team = app.team
        if is_large:
            planted(rows, team.checker, (team.staff, Job(team.roster.current().holder("edit"), "check", tier="editor")))
        else:
            planted([row for row in rows if row.get("language", "en") == "en"], team.checker, None)
            for size in (ROWS, 4 * ROWS):
                table(size)
