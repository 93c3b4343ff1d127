"""A draft becomes a version: checked, stored and shown to the owner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from crew.checking.checker import Checker
from crew.checking.citing import cite
from crew.checking.sentences import plain, sentences
from crew.checking.specifics import specifics
from crew.editorial.draft import Draft
from crew.editorial.own_draft import losses
from crew.editorial.presentation import present
from crew.learning.house_style import HouseStyle
from crew.learning.knowledge import Knowledge
from crew.publishing.approval import Approvals
from crew.publishing.channels import Channels, Plan
from crew.publishing.pictures import Pictures
from crew.publishing.rendering import for_readers
from crew.team.roster import RosterFile
from crew.team.staff import Job, Staff
from crew.text.language import coverage, plural, shorten, word_count
from memory import Memory
from memory.records import Excerpt, Finding, Piece, State, Version, Work

DESCRIPTION_CHARACTERS = 200


@dataclass(frozen=True)
class Versions:
    memory: Memory
    roster: RosterFile
    knowledge: Knowledge
    checker: Checker
    staff: Staff
    pictures: Pictures
    channels: Channels
    approvals: Approvals
    # Told of a piece whose first version has just been stored, in the same transaction.
    on_first_version: Callable[[Piece], None]

    def style(self) -> HouseStyle:
        return self.knowledge.style(self.roster.current())

    def checked(
        self,
        piece: Piece,
        draft: Draft,
        excerpts: Sequence[Excerpt],
        origin: str,
        job: Job | None = None,
        *,
        cuts: bool = False,
    ) -> Version:
        """Without a `job` it is the owner's own edit, and no model is asked about their sentences.

        `cuts` says that the owner asked for something to be taken out.
        """
        brief, style = piece.brief, self.style()
        review = partial(
            self.checker.review,
            excerpts=excerpts,
            banned=[*brief.unmentionable, *style.banned],
            language=piece.language,
            judge_new=job is not None,
        )
        hosted = job and self.staff.profile(job).can_judge
        # The closing block is the owner's own text, links and all.
        body = draft.body.removesuffix(style.closing_text)
        result = review(
            draft.title,
            body,
            second_opinion=(self.staff, replace(job, tier="fast", language="")) if job and hosted else None,
        )
        findings = [*losses(piece.own_draft, draft.body, meant=cuts or job is None), *result.findings]
        # Later versions are as long as the owner's feedback makes them.
        asked, words = None if piece.version else brief.words, word_count(plain(draft.body))
        if asked and not 0.6 * asked <= words <= 1.4 * asked:
            findings.append(Finding("doubt", "", f"the aim was about {asked} words, and it has {words}", kind="length"))
        # What fails its checks here, or says what the article no longer does, is simply not offered.
        titles = [
            title
            for title in draft.other_titles
            if title != draft.title and _is_in(draft, title, is_a_title=True) and not review(title, "").findings
        ]
        is_theirs = any(excerpt.is_owners and excerpt.text == draft.summary for excerpt in excerpts)
        fits = (
            draft.summary
            and coverage(draft.summary, draft.body) >= 0.5
            and _is_in(draft, draft.summary, is_a_title=False)
            and not review("", cite(draft.summary, excerpts)).findings
        )
        report = [f"{result.traced} of {plural(result.facts, 'factual sentence')} traced to a source."]
        if result.own:
            report.append(
                f"The writer added {plural(result.own, 'sentence')} of opinion or advice, which nothing backs."
            )
        if result.gap:
            report.append(result.gap)
        description = draft.summary if is_theirs else _leading_sentences(draft.summary) if fits else draft.opening
        return Version(
            draft.title,
            draft.body,
            description,
            "",
            findings,
            origin,
            report,
            titles[:2],
            meaning_checked=not result.gap,
        )

    def holds(self, text: str, piece: Piece) -> bool:
        """Whether a short text passes the exact checks against the piece's sources."""
        excerpts = self.memory.pieces.excerpts(piece)
        return not self.checker.review(
            "", cite(text, excerpts), excerpts, language=piece.language, judge_new=False
        ).findings

    def offer(
        self,
        piece: Piece,
        version: Version,
        since: Version | None = None,
        added: Sequence[Excerpt] = (),
        feedback_done: int = 0,
        plans: dict[str, Plan] | None = None,
    ) -> None:
        """Stores a version and shows it. Feedback that came in meanwhile is taken up next."""
        pieces = self.memory.pieces
        cause = None if piece.version else self.memory.conversation.message(piece.cause)
        held = self.memory.releases.on_the_blog(piece.id)
        draws = "design" in self.roster.current().holder("design").duties and not (held and held.post.get("is_old"))
        version = _with_what_stays(version, since) if since else version
        title = for_readers(version.title, [*pieces.excerpts(piece), *added])
        version = self.pictures.illustrated(version, since, title, cause.photo if cause else "", draws=draws)
        with self.memory.store.transaction():
            feedback = pieces[piece.id].feedback[feedback_done:]
            number = pieces.add_version(piece, version).number
            state = State.REVISING if feedback else State.WAITING
            piece = pieces.move(piece, state, version=number, title=version.title, feedback=feedback, draft=Work())
            pieces.save_excerpts(piece, added)
            excerpts, closing = pieces.excerpts(piece), self.style().closing_text
            if closing and all(excerpt.text != closing for excerpt in excerpts):
                pieces.save_excerpts(piece, [Excerpt("confirmed", closing, number=pieces.next_excerpt_number(piece))])
            if version.origin == "submitted":
                piece = self._with_cautions(piece)
            self.channels.offer(piece, plans)
            self.memory.conversation.post(piece.chat, replace(present(self.memory, piece, since), cause=piece.cause))
            if piece.wish and state == State.WAITING:
                question = self.approvals.question(piece, piece.wish)
                self.memory.conversation.post(piece.chat, replace(question, agent=piece.writer, cause=piece.cause))
                pieces.annotate(piece, wish=None)
            if number == 1:
                self.on_first_version(piece)

    def _with_cautions(self, piece: Piece) -> Piece:
        """The owner is told, with their text, of whatever the blog would change in it."""
        offers = self.approvals.offers
        post = offers.article(piece)
        # What was said when an old post was opened still holds.
        remarks = [*(piece.remarks if post.is_old else ()), *offers.blog.cautions(post)]
        if piece.slug not in ("", post.slug):
            remarks.append(f"Its slug will be `{post.slug}`.")
        self.memory.pieces.annotate(piece, remarks=list(dict.fromkeys(remarks)))
        return self.memory.pieces[piece.id]


def _with_what_stays(version: Version, earlier: Version) -> Version:
    """No change to its text takes a post's front matter away, or gives it a description where it had none."""
    if version.origin != "submitted":
        version = replace(version, front_matter=version.front_matter or earlier.front_matter)
    return version if earlier.description or Draft.of(version).summary else replace(version, description="")


def _is_in(draft: Draft, text: str, *, is_a_title: bool) -> bool:
    """Whether the article has all of its figures and names."""
    article = f"{draft.title}\n{plain(draft.body)}"
    return all(found.occurs_in(article) for found in specifics(text, title_case=is_a_title))


def _leading_sentences(summary: str) -> str:
    """As many as a search result shows, and at least one."""
    ends = [sentence.end for sentence in sentences(summary)] or [len(summary)]
    end = max(end for end in ends if end <= max(DESCRIPTION_CHARACTERS, ends[0]))
    return shorten(summary[:end], 300)
