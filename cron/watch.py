"""Runs the integrity check whenever the files have changed, tells the owner, and offers the repair."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from crew.config.changes import Changes
from crew.config.home_files import SETTINGS
from crew.config.yaml_editing import edit_yaml, key_of
from crew.research.library import Library
from crew.research.posts import Posts
from crew.team.reorganising import SUCCESSORS
from crew.team.roster import Roster
from crew.text.language import plural
from cron.integrity import Integrity, Issue, Report
from cron.recipes import Step, recipe_name
from integrations.publishers.interface import Blog
from memory.messages import UNKNOWN_NOTES, Reply


@dataclass(frozen=True)
class Watch:
    integrity: Integrity
    changes: Changes
    library: Library
    blog: Blog

    def check(self) -> Report:
        return self.integrity.check(self.changes.files)

    def check_in_full(self) -> Report:
        """With what is known of the blog and how many notes are withheld, which takes a look at them all."""
        report = self.check()
        failures = self.library.sync(["notes"]) + self.library.sync_posts()
        standing = self.library.withheld.standing()
        total = len(standing.withheld) + len(standing.open)
        count = f"withheld from the team: {len(standing.withheld):,} of {plural(total, 'note')}."
        blog = [*self.blog.findings(), f"I know {plural(len(Posts(self.library).everything()), 'post')} of yours."]
        report.issues += [Issue("note", SETTINGS, 1, message) for message in (*failures, " ".join(blog), count)]
        return report

    def news(self) -> list[Reply]:
        """What has newly broken. Cheap when nothing was edited, so it is asked around every message."""
        store, stamp = self.changes.memory.store, self.changes.files.stamp()
        if stamp == store.kept("checked files"):
            return []
        with store.transaction():
            self.changes.record_hand_edits()
            report, known = self.check(), store.kept("reported problems", [])
            store.keep("checked files", stamp)
            store.keep("reported problems", [f"{issue.file} {issue.message}" for issue in report.problems])
            return self.tell(
                report, [issue for issue in report.problems if f"{issue.file} {issue.message}" not in known]
            )

    def tell(self, report: Report, problems: list[Issue]) -> list[Reply]:
        if not problems:
            return []
        lines = [f"- {issue}" for issue in problems]
        if paused := dict.fromkeys(issue.recipe for issue in problems if issue.recipe):
            lines.append(f"\nPaused until that is mended: {', '.join(paused)}.")
        if report.roster is None:
            lines.append("\nI am using the last good roster meanwhile.")
        repair = [self.changes.propose("Repair the recipes", texts)] if (texts := self.repairs(report)) else []
        # A problem in the settings may name a withheld note.
        notes = [UNKNOWN_NOTES] if any(issue.file == SETTINGS for issue in problems) else []
        return [Reply("\n".join(lines), "notice", notes=notes), *repair]

    def repairs(self, report: Report) -> dict[str, str]:
        """The recipes with each orphaned step given to an agent who can run it."""
        texts: dict[str, str] = {}
        for issue in report.problems:
            if issue.step is not None and report.roster:
                step = report.recipes[recipe_name(issue.file)].definition.steps[issue.step]
                if agent := self._stand_in(step, report.roster):
                    text = texts.get(issue.file) or self.changes.files.read(issue.file)
                    texts[issue.file] = edit_yaml(text, partial(_reassign, issue.step, agent))
        return texts

    def _stand_in(self, step: Step, roster: Roster) -> str | None:
        successors, name = self.changes.memory.store.kept(SUCCESSORS, {}), step.agent
        for _ in successors:
            name = name if roster.find(name) else successors.get(name, name)
        candidates = [roster.find(name), *(roster.agents if step.tool else [roster.holder("coordinate")])]
        return next((agent.name for agent in candidates if agent and (not step.tool or step.tool in agent.tools)), None)


def _reassign(number: int, agent: str, recipe: Any) -> None:
    step = recipe[key_of(recipe, "steps")][number]
    step[key_of(step, "agent")] = agent
