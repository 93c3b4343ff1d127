"""A draft with its titles and description goes through the checker, and comes out as a version."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crew.checking.checker import Checker, Review
from crew.checking.figures import figures
from crew.checking.following import left_behind
from crew.checking.sentences import plain, sentences
from crew.checking.verdicts import Material
from crew.editorial.draft import Draft
from crew.editorial.edits import standing_in, with_headlines_following
from crew.editorial.own_draft import losses, notes_to_self
from crew.editorial.research import Researcher
from crew.learning.house_style import HouseStyle
from crew.learning.knowledge import Knowledge, is_like_one_of
from crew.team.roster import RosterFile
from crew.team.staff import Job, Staff
from crew.text.language import coverage, shorten, word_count
from memory import Memory
from memory.records import Excerpt, Finding, Piece, Version, sentence_key

DESCRIPTION_CHARACTERS = 200
MOST_OTHER_TITLES = 2
BY_HAND_ONLY = "What was changed was checked only for its figures, names and quotations."
# The share of a description's words that the article must still have after a cut.
STILL_DESCRIBED = 0.5


@dataclass(frozen=True)
class Vetting:
    memory: Memory
    roster: RosterFile
    knowledge: Knowledge
    checker: Checker
    staff: Staff
    researcher: Researcher

    def style(self) -> HouseStyle:
        return self.knowledge.style(self.roster.current())

    def checked(
        self,
        piece: Piece,
        draft: Draft,
        excerpts: Sequence[Excerpt],
        origin: str,
        job: Job | None = None,
        base: Version | None = None,
        *,
        cuts: bool = False,
    ) -> Version:
        """Without a `job`, no writer has touched it since `base`, and no language model is asked.

        `cuts` says that the owner asked for something to be taken out.
        """
        draft = with_headlines_following(draft, base.body) if base else draft
        closing = self.style().closing_text
        # The closing block is the owner's own text, links and all.
        body = draft.body.removesuffix(closing)
        review = self._review(piece, replace(draft, body=body), excerpts, job, base)
        draft = replace(draft, body=(review.body + body[len(body.rstrip()) :] + draft.body[len(body) :]))
        is_judged = job is not None and self.staff.profile(job).can_judge
        confirmed = "\n".join(excerpt.text for excerpt in excerpts if excerpt.kind == "confirmed")
        findings = [
            *review.findings,
            *_outdated(draft, base),
            *(_old_figures_in_the_title(draft, base) if base else ()),
            *(finding for finding in notes_to_self(draft.body) if finding.sentence not in confirmed),
            *_like_private_facts(draft, self.knowledge.private_facts()),
            *(_sums_to_redo(draft, base) if base and not is_judged else ()),
        ]
        # A first sentence that breaks the same rule would be no better as a description.
        of_the_opening = {f.reason for f in findings if f.sentence == draft.opening and f.kind == "banned"}
        failed = {finding.sentence for finding in findings if finding.reason not in of_the_opening}
        # The owner's description is theirs to mend. The writer's gives way, as do its other titles.
        is_theirs = draft.summary in piece.brief.requests
        keeps_summary = is_theirs or (draft.summary not in failed and _still_describes(draft, base))
        titles = [title for title in draft.other_titles if title != draft.title and title not in failed]
        not_shown = {*draft.other_titles, *([] if is_theirs else [draft.summary])} - {draft.title}
        not_shown -= {sentence.text for sentence in sentences(draft.body)}
        description = draft.summary if is_theirs else _leading_sentences(draft.summary) if keeps_summary else ""
        gap = BY_HAND_ONLY if review.gap and job is None else review.gap
        why = next((finding.reason for finding in findings if finding.sentence == draft.summary), "it is out of date")
        gave_way = f"The first sentence stands in for the description “{draft.summary}”: {why}."
        return Version(
            draft.title,
            draft.body,
            description or draft.opening,
            findings=[
                *losses(piece.own_draft, draft.body, meant=cuts or job is None),
                *(finding for finding in findings if finding.sentence not in not_shown),
                *_length(piece, draft),
            ],
            origin=origin,
            report=list(filter(None, [gave_way if draft.summary and not description else "", gap])),
            other_titles=titles[:MOST_OTHER_TITLES],
            meaning_checked=not gap and (job is not None or base is None or base.meaning_checked),
            note=draft.note,
            kinds={sentence_key(text): verdict.kind for text, verdict in review.verdicts.items()},
        )

    def _review(
        self, piece: Piece, draft: Draft, excerpts: Sequence[Excerpt], job: Job | None, base: Version | None
    ) -> Review:
        brief = piece.brief
        asked = "\n".join([*([] if piece.passed_by else brief.instructions), *brief.requests])
        material = Material(excerpts, piece.language, asked, [*brief.unmentionable, *self.style().banned])
        headlines = [draft.title, draft.summary, *draft.other_titles]
        if job is None:
            earlier = standing_in(base, draft) if base else None
            return self.checker.review(draft.body, material, headlines, earlier=earlier)
        judge = (self.staff, job) if self.staff.profile(job).can_judge else None
        review = self.checker.review(draft.body, material, headlines, judge=judge)
        queries = [verdict.look_up for verdict in review.verdicts.values() if verdict.look_up]
        researcher = replace(job, agent=self.roster.current().holder("research"))
        if found := self.researcher.look_up(queries, piece, excerpts, researcher):
            first = max(self.memory.pieces.next_excerpt_number(piece), *(e.number + 1 for e in excerpts))
            found = [replace(excerpt, number=number) for number, excerpt in enumerate(found, first)]
            self.memory.pieces.save_excerpts(piece, found)
            return self.checker.review(
                draft.body, replace(material, excerpts=[*excerpts, *found]), headlines, judge=judge
            )
        return review


def _length(piece: Piece, draft: Draft) -> list[Finding]:
    """Later versions are as long as the owner's feedback makes them."""
    asked, words = None if piece.version else piece.brief.words, word_count(plain(draft.body))
    # A writer that has fallen short says so itself.
    if (
        not asked
        or (draft.note and words < asked)
        or ((piece.brief.may_be_shorter or words >= 0.85 * asked) and words <= 1.4 * asked)
    ):
        return []
    return [Finding("doubt", "", f"the aim was about {asked} words, and it has {words}", kind="length")]


def _outdated(draft: Draft, base: Version | None) -> list[Finding]:
    return [
        Finding("problem", text, f"the article no longer has “{stale[0].text}”", kind=stale[0].kind)
        for text in (draft.title, draft.summary, *draft.other_titles)
        if base and (stale := left_behind(text, base.body, draft.body))
    ]


def _old_figures_in_the_title(draft: Draft, base: Version) -> list[Finding]:
    """The title may have its own word for what is counted, or may count something else."""
    was, now = ({figure.value for figure in figures(plain(body))} for body in (base.body, draft.body))
    gone = [figure.text for figure in figures(draft.title) if figure.value in was - now]
    is_news = gone and not left_behind(draft.title, base.body, draft.body)
    return [Finding("doubt", draft.title, f"the article no longer has “{gone[0]}”", kind="figure")] if is_news else []


def _like_private_facts(draft: Draft, facts: list[str]) -> list[Finding]:
    """No writer is told them, but the owner may let one slip."""
    return [
        Finding("doubt", sentence.text, "it is like something that you asked to keep out of posts", kind="banned")
        for sentence in (sentences(draft.body) if facts else ())
        if is_like_one_of(facts, sentence.text)
    ]


def _sums_to_redo(draft: Draft, base: Version) -> list[Finding]:
    """The sources still have the old figure, so a sum that was made with it would pass."""
    changed = [found for found in left_behind(plain(base.body), base.body, draft.body) if found.figure]
    flagged = {finding.sentence for finding in base.findings}
    return [
        Finding(
            "doubt",
            sentence.text,
            f"it may have been worked out from “{changed[0].text}”, which has gone",
            kind="figure",
        )
        for sentence in sentences(draft.body)
        if changed and base.kind_of(sentence.text) == "derived" and sentence.text not in flagged
    ]


def _still_describes(draft: Draft, base: Version | None) -> bool:
    is_kept = base is not None and draft.summary == base.description
    least = min(STILL_DESCRIBED, coverage(draft.summary, base.body)) if base and is_kept else 0
    return coverage(draft.summary, draft.body) >= least


def _leading_sentences(summary: str) -> str:
    """As many as a search result shows, and at least one."""
    ends = [sentence.end for sentence in sentences(summary)] or [len(summary)]
    end = max(end for end in ends if end <= max(DESCRIPTION_CHARACTERS, ends[0]))
    return shorten(summary[:end], 300)
