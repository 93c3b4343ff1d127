"""The weekly review: code measures, a model comments, and the comment is checked against the figures."""

import math
from dataclasses import dataclass, replace

from crew.checking.citing import cite
from crew.checking.sentences import plain, rewrite, sentences
from crew.checking.verdicts import Material
from crew.editorial.draft import Draft
from crew.editorial.versions import Versions
from crew.editorial.vetting import Vetting
from crew.newsroom.beat import Beat
from crew.newsroom.curator import WEEK_SECONDS, WEIGHTS
from crew.newsroom.measures import by_prompt_version, measure
from crew.team.notices import Notices
from crew.team.staff import Job, Staff
from integrations.images import Images
from memory import Memory
from memory.records import Excerpt, State

UNDER_COVERED_WEIGHT = 1.3
REVIEWS = "weekly review"


@dataclass(frozen=True)
class Reflector:
    memory: Memory
    beat: Beat
    staff: Staff
    versions: Versions
    images: Images
    notices: Notices
    vetting: Vetting

    def reflect(self, job: Job, now: float) -> str:
        weeks = [(now - n * WEEK_SECONDS, now - (n - 1) * WEEK_SECONDS) for n in (1, 2)]
        this, last = (self.memory.pieces.first_written(*week, but_not=REVIEWS) for week in weeks)
        if not this:
            return ""
        covered, covered_before = (self.memory.stories.written(*week) for week in weeks)
        figures, before = measure(self.memory, this), measure(self.memory, last)
        figures |= {f"pieces on {name}": covered[name] for name in self.beat.categories}
        before |= {f"pieces on {name}": covered_before[name] for name in self.beat.categories}
        lines = [
            f"{name.capitalize()}: {value} this week, {before.get(name, 0)} last week."
            for name, value in figures.items()
        ]
        for prompt, pieces in by_prompt_version(self.memory, this + last).items():
            counts = measure(self.memory, pieces)
            findings = sum(value for name, value in counts.items() if name.startswith("findings"))
            revised = counts["revisions asked for"]
            lines.append(f"With the prompt `{prompt}`: {len(pieces)} written, {revised} revised, {findings} findings.")
        fair_share = covered.total() / max(1, len(self.beat.categories))
        thin = [name for name in self.beat.categories if covered[name] < fair_share / 2]
        if thin:
            lines.append(f"Under-covered, and weighted {UNDER_COVERED_WEIGHT} for the coming week: {', '.join(thin)}.")
        excerpts = [Excerpt("owner", line, "The desk's records", number=n) for n, line in enumerate(lines, 1)]
        comment = cite(self.staff.ask(job, self.staff.prompts("reflect", lines=lines), 500), excerpts)
        failed = {finding.sentence for finding in self.vetting.checker.review(comment, Material(excerpts)).findings}
        # What follows a wrong sentence may lean on it, and so goes with it.
        wrong = min((s.start for s in sentences(comment) if s.text in failed and not s.is_heading), default=math.inf)
        comment = rewrite(comment, {s: "" for s in sentences(comment) if s.start >= wrong or s.is_heading})
        body = "\n\n".join([comment, "## The figures", "\n".join(f"- {line}" for line in lines)]).strip()
        bars = {
            name: (value, before.get(name, 0))
            for name, value in figures.items()
            if name.startswith(("pieces", "revis"))
        }
        chart = self.images.draw_chart(bars)
        with self.memory.store.transaction():
            self.memory.store.keep(WEIGHTS, dict.fromkeys(thin, UNDER_COVERED_WEIGHT))
            columns = {
                "chat": self.notices.chat(),
                "writer": job.agent.name,
                "title": "The week at the desk",
                "said": "",
                "forwarded": "",
            }
            piece = self.memory.pieces.create(state=State.WAITING, **columns)
            draft = Draft(piece.title, cite(plain(body), excerpts))
            version = replace(
                self.vetting.checked(piece, draft, excerpts, REVIEWS),
                image=chart,
                image_alt="A bar chart of this week against last",
            )
            self.versions.offer(piece, version, added=excerpts)
        return f"review #{piece.id}"
