"""What the nightly recipes learn from a day's remarks, on the real model."""

from benchmarks import OWN_DATA
from benchmarks.search import home_with
from crew.learning.lines import as_line
from memory.messages import Message


def main() -> None:
    remarks = [line.split(" ", 1) for line in (OWN_DATA / "remarks.txt").read_text(encoding="utf-8").splitlines()[1:]]
    with home_with({}) as app:
        for _, text in remarks:
            app.memory.conversation.accept(Message("terminal", text))
        app.memory.conversation.close_everything()
        for recipe in ("nightly-persona", "nightly-memory"):
            app.team.schedule.run_now(recipe)
        for name, label, learned in (
            ("Rules", "r", app.team.knowledge.rules()),
            ("Facts", "f", app.team.knowledge.facts()),
        ):
            wanted = {as_line(text) for kind, text in remarks if kind == label}
            wrong = sorted(set(learned) - wanted)
            print(f"{name}: {len(wanted & set(learned))} of {len(wanted)} learned, and {len(wrong)} wrongly: {wrong}")


if __name__ == "__main__":
    main()
