"""How often the default roster's router picks the labelled agent."""

import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks import OWN_DATA, public_rows
from masthead.app import App
from masthead.home import Home


def own_rows() -> list[dict[str, str]]:
    rows, agent = [], ""
    for line in (OWN_DATA / "routing.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("["):
            agent = line.strip("[]")
        else:
            rows.append({"text": line, "agent": agent})
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, closing(App(Home(Path(folder)))) as app:
        router, roster = app.team.router, app.team.roster.current()
        for name, rows in (("own", own_rows()), ("routing-dev", public_rows("routing-dev.jsonl"))):
            routes = [(row, router.route(row["text"], roster)) for row in rows]
            misses = [(row, route) for row, route in routes if route.agent.name != row["agent"]]
            for row, route in misses:
                print(f"  {row['text']!r}: {route.agent.name}, not {row['agent']} ({route.reason})")
            astray = sum(route.agent.name != "coordinator" for _, route in misses)
            if rows:
                right = 1 - len(misses) / len(rows)
                print(f"{name}: {right:.0%} of {len(rows)} right, {astray / len(rows):.0%} to a wrong specialist")


if __name__ == "__main__":
    main()
