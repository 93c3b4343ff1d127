"""A piece's stages. Each stores its output before the next begins, so a crash repeats only the one it hit."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from crew.checking.citing import cite
from crew.checking.notation import Notation
from crew.checking.sentences import plain
from crew.editorial.angles import present_angles, propose_angles, sources_of, wants_angles
from crew.editorial.brief import make_brief, with_wishes
from crew.editorial.dictation.sorting import Sorter
from crew.editorial.draft import Draft
from crew.editorial.feedback import Request, read_feedback
from crew.editorial.gathering import Gatherer
from crew.editorial.interview import as_reply, next_question
from crew.editorial.languages import translated
from crew.editorial.off_the_record import (
    as_said,
    confidences_in,
    take_off_the_record,
    told_before,
    with_no_telltales,
    with_remarks,
    without,
)
from crew.editorial.old_posts import with_edits_from_the_blog
from crew.editorial.polishing import Polisher
from crew.editorial.reviewing import Reviewers
from crew.editorial.revision import Reviser
from crew.editorial.screening import Screening
from crew.editorial.tagging import tags_for
from crew.editorial.versions import Versions
from crew.editorial.writers import writer_for
from crew.publishing.channels import Plan
from crew.research.posts import Posts
from crew.team.budget import OverBudget
from crew.team.failures import explain
from crew.team.progress import Progress
from crew.team.roster import RosterFile
from crew.team.staff import Job, Staff
from crew.text.language import detect_language, links, plural, word_count
from crew.text.times import spoken
from integrations.documents import from_any_markdown
from integrations.errors import InputError
from integrations.publishers.lengths import LIMITS
from memory import Memory
from memory.leases import lease
from memory.messages import Order, Reply, button, yes_and_no
from memory.pieces import Overtaken
from memory.records import Excerpt, Piece, State, Version, Work
from memory.work import Brief

COPY_EDIT = "Copy-edit it lightly"
ALL_OFF_THE_RECORD = "All of that was off the record, so I am writing nothing. For a post, tell me what may go in it."
MIN_MATERIAL_WORDS = 15
LOOK_SECONDS = 0.5


@dataclass(frozen=True)
class Pipeline:
    memory: Memory
    roster: RosterFile
    staff: Staff
    gatherer: Gatherer
    posts: Posts
    versions: Versions
    polisher: Polisher
    reviser: Reviser
    reviewers: Reviewers
    screening: Screening
    progress: Progress
    # The settings of the same names.
    angles: str
    languages: Sequence[str]

    def run(self, piece_id: int, *, wait: bool = False) -> bool:
        """Works until the piece needs its owner or is done. False if someone else is working on it."""
        stages = {
            State.BRIEFING: self._brief,
            State.RESEARCHING: self._research,
            State.DRAFTING: self._draft,
            State.CHECKING: self._check,
            State.REVISING: self._revise,
        }
        with lease(self.memory.folder, f"piece-{piece_id}", wait=wait) as granted:
            while granted and (piece := self.memory.pieces[piece_id]).state in stages:
                try:
                    if not self.screening.screen(piece):
                        stages[piece.state](piece)
                except Overtaken:
                    continue
                except Exception as error:
                    self._pause(piece, error)
            if granted:
                self.progress(piece.chat, "", piece.id)
            return granted

    def _brief(self, piece: Piece) -> None:
        if piece.brief.is_an_interview:
            question = next_question(piece, self.staff, self._job(piece, "Thinking of a question", "research"))
            brief = replace(piece.brief, conversation=[*piece.brief.conversation, question])
            return self._finish(piece, State.ASKING, as_reply(question, piece), brief=brief)
        job = self._job(piece, "Reading your note", "research")
        if piece.own_draft:
            # With a draft of the owner's, everything that they said is instructions.
            instructed = Brief(instructions=[piece.said] if piece.said else [])
            brief = with_wishes(instructed, piece.own_draft, self.languages, self.staff, job)
        else:
            # If more was added to the piece, what an earlier reading took off the record is not read again.
            known = as_said(piece.brief.off_the_record, piece.said)
            known += [told for told in told_before(piece.said, self.memory.conversation) if told not in known]
            sorter = Sorter(self.staff, job, self.posts.library.embedder)
            brief = with_remarks(make_brief(without(known, piece.said, ""), piece.brief, self.languages, sorter), known)
        brief = with_remarks(brief, [] if piece.passed_by else confidences_in(piece.forwarded, self.staff, job))
        brief, title = with_no_telltales(brief, piece.title)
        columns = {"brief": brief, "title": title, "language": brief.languages[0]}
        has_more = brief.points or brief.subject or brief.instructions or piece.forwarded or piece.own_draft
        with self.memory.store.transaction():
            if brief.off_the_record and not (has_more or links(piece.said)):
                self._finish(piece, State.CANCELLED, Reply(ALL_OFF_THE_RECORD), **columns)
            else:
                self.memory.pieces.move(piece, State.RESEARCHING, **columns)
            take_off_the_record(brief.off_the_record, piece.chat, self.memory.conversation)
        return None

    def _research(self, piece: Piece) -> None:
        brief, job = piece.brief, self._job(piece, "Researching", "research")
        profile = self.staff.profile(self._job(piece, ""))
        found, named = self.gatherer.material(piece, job, profile.source_characters)
        if found.question:
            return self._finish(piece, State.ASKING, found.question)
        remarks = list(found.remarks)
        read = [excerpt.text for excerpt in found.excerpts if not excerpt.is_owners]
        least = profile.least_words_read if read else MIN_MATERIAL_WORDS
        # A social post may be a single line.
        least = 1 if piece.channel in LIMITS else least
        has_a_text = piece.own_draft or brief.basis
        if word_count(" ".join([*([] if piece.passed_by else brief.points), *read])) < least and not has_a_text:
            known = [f"All that I found is: “{' '.join(read)}”"] if read else []
            known += ["What you said off the record is left out."] * bool(brief.off_the_record)
            ask = "I have too little to go on, and will not make things up. Tell me more, or send a link."
            return self._finish(piece, State.ASKING, Reply(" ".join([*found.remarks, *known, ask]), "question"))
        if not (read or has_a_text or piece.channel):
            remarks.append("I found nothing to add, so it is written from your words alone.")
        excerpts = translated(found.excerpts, piece.language, self.staff, job)
        with self.memory.store.transaction():
            self.memory.pieces.move(
                piece,
                State.DRAFTING,
                remarks=remarks,
                brief=replace(brief, named_sources=list(dict.fromkeys([*brief.named_sources, *named]))),
            )
            self.memory.pieces.forget_excerpts(piece)
            self.memory.pieces.save_excerpts(piece, excerpts)
        return None

    def _draft(self, piece: Piece) -> None:
        brief, excerpts = piece.brief, self.memory.pieces.excerpts(piece)
        # With nothing read, a small model can only make angles up, and its draft could not follow them.
        has_material = sources_of(excerpts) or self.staff.profile(self._job(piece, "")).writes_whole_articles
        if wants_angles(self.angles, piece) and (has_material or self.angles == "always"):
            angles = propose_angles(brief, excerpts, self.staff, self._job(piece, "Looking for angles"))
            question = present_angles(piece, angles, excerpts)
            return self._finish(piece, State.CHOOSING, question, brief=replace(brief, angles=angles))
        if brief.languages[1:]:
            return self._branch(piece, excerpts)
        self._read_new_rules(piece)
        writer = writer_for(self.staff, self._job(piece, "Writing", streams=True))
        if piece.own_draft and piece.language == detect_language(piece.own_draft):
            own = from_any_markdown(piece.own_draft, "Untitled")
            reader = self._job(piece, "Writing", "research")
            request = read_feedback(piece.said, own.text, self.staff, reader) if piece.said else Request(COPY_EDIT)
            draft = writer.revise(Draft(own.title, cite(own.text, excerpts)), request, Brief(), excerpts)
        else:
            draft = writer.write(self.gatherer.commission(piece, excerpts, writer.job))
        self.memory.pieces.move(piece, State.CHECKING, draft=Work(writer.close(draft, self.polisher.vetting.style())))
        return None

    def _branch(self, piece: Piece, excerpts: list[Excerpt]) -> None:
        """Each further language is a piece of its own, written from the same research."""
        others, brief = piece.brief.languages[1:], replace(piece.brief, languages=piece.brief.languages[:1])
        shared = {
            name: getattr(piece, name)
            for name in (
                "chat",
                "cause",
                "writer",
                "title",
                "said",
                "forwarded",
                "own_draft",
                "passed_by",
                "notes",
                "channel",
            )
        }
        with self.memory.store.transaction():
            self.memory.pieces.move(piece, State.DRAFTING, brief=brief)
            for language in others:
                sibling = self.memory.pieces.create(
                    state=State.DRAFTING, brief=brief, language=language, parent=piece.id, **shared
                )
                self.memory.pieces.save_excerpts(sibling, excerpts)

    def _check(self, piece: Piece) -> None:
        """Most drafts pass as they are, so a large model writes the tags and the channels' posts meanwhile."""
        draft = piece.draft.draft
        assert draft
        is_first = (
            not piece.draft.revisions and self.staff.profile(self._job(piece, "", "promote")).writes_channel_posts
        )
        early = Version(draft.title, draft.body)
        with ThreadPoolExecutor(2) as pool:
            planning = pool.submit(self._plan_channels, piece, early, quietly=True) if is_first else None
            tagging = pool.submit(self._tag, piece, early) if is_first else None
            outcome = self.polisher.round(piece, self.memory.pieces.excerpts(piece), partial(self._job, piece))
        if not isinstance(outcome, Version):
            self.memory.pieces.move(piece, State.CHECKING, draft=outcome)
            return
        if tagging is None or tagging.exception():
            self._tag(piece, outcome)
        is_as_planned = planning and not outcome.problems and plain(outcome.body).startswith(plain(draft.body))
        plans = planning.result() if planning and is_as_planned else self._plan_channels(piece, outcome)
        self.versions.offer(piece, self._reviewed(piece, outcome), plans=plans)

    def _revise(self, piece: Piece) -> None:
        self._read_new_rules(piece)
        piece = with_edits_from_the_blog(piece, self.versions.approvals.offers)
        for feedback in (feedback for feedback in piece.feedback if feedback.look_up):
            request = f"{feedback.text} (Look for: {feedback.look_up})"
            self.gatherer.add_sources(piece, request, self._job(piece, "Researching", "research"))
        base = self.screening.cleaned(piece, self.memory.pieces.version(piece, piece.feedback[0].version))
        try:
            version, added = self.reviser.revised(piece, base, partial(self._job, piece))
        except InputError as error:
            with self.memory.store.transaction():
                came_meanwhile = self.memory.pieces[piece.id].feedback[len(piece.feedback) :]
                at_rest = State.PUBLISHED if self.memory.releases.is_live(piece) else State.WAITING
                state = State.REVISING if came_meanwhile else at_rest
                told = self._not_revised(self.memory.pieces[piece.id], str(error))
                return self._finish(piece, state, told, feedback=came_meanwhile, wish=None)
        plans = self._plan_channels(piece, version)
        if any(feedback.is_for_the_writer or feedback.kind == "option" for feedback in piece.feedback):
            version = self._reviewed(piece, version, base, added)
        return self.versions.offer(piece, version, base, added, len(piece.feedback), plans)

    def _not_revised(self, piece: Piece, reason: str) -> Reply:
        """It may have been taken off the schedule only for this change."""
        if not (piece.wish and (moment := self.versions.approvals.time_of(piece.wish))):
            return Reply(reason, "error")
        as_it_is = {"piece": piece.id, "version": piece.version, "channels": list(piece.wish.channels)}
        keep = button("Schedule it as it is", "approve", when=piece.wish.when, **as_it_is)
        told = f"{reason} **{piece.label} is unchanged, and is not scheduled** for {spoken(moment)}."
        return Reply(told, "error", buttons=[keep])

    def _reviewed(
        self, piece: Piece, version: Version, since: Version | None = None, added: Sequence[Excerpt] = ()
    ) -> Version:
        if not self.roster.current().with_duty("review"):
            return version
        excerpts = [*self.memory.pieces.excerpts(piece), *added]
        return self.reviewers.reviewed(piece, version, excerpts, self._job(piece, "With the reviewers", "edit"), since)

    def _tag(self, piece: Piece, version: Version) -> None:
        pieces = self.memory.pieces
        if not (pieces[piece.id].tags or piece.channel):
            tags = tags_for(version, self.posts, self.staff, self._job(piece, "", "research"))
            # The owner may have given some meanwhile.
            pieces.annotate(piece, tags=pieces[piece.id].tags or tags)

    def _read_new_rules(self, piece: Piece) -> None:
        knowledge = self.versions.knowledge
        rules = knowledge.rules_for_posts(self.roster.current())
        knowledge.readings.read_new(rules, self.staff, self._job(piece, "", "research"))

    def _plan_channels(self, piece: Piece, version: Version, *, quietly: bool = False) -> dict[str, Plan] | None:
        channels = self.versions.channels
        if not channels.names or piece.channel:
            return None
        return channels.plan(piece, version, self._job(piece, "" if quietly else "Writing for the channels", "promote"))

    def _pause(self, piece: Piece, error: Exception) -> None:
        cause = self.staff.redact(explain(error))
        text = f"{piece.label} stopped while {piece.state}. {cause} Say **retry** to go on from there."
        reply = Reply(text, "error", buttons=[button("Retry", "retry", piece=piece.id)])
        if isinstance(error, OverBudget):
            buttons = yes_and_no("Go on", Order("spend_more", {"piece": piece.id}), "Not now")
            reply = Reply(
                f"{piece.label} is paused. {cause} Or shall I go on past it, this once?", "question", buttons=buttons
            )
        try:
            self._finish(piece, State.PAUSED, reply, paused_in=piece.state)
        except Overtaken:
            return

    def _finish(self, piece: Piece, state: State, reply: Reply, **columns: Any) -> None:
        with self.memory.store.transaction():
            self.memory.pieces.move(piece, state, **columns)
            reply = replace(reply, agent=reply.agent or piece.writer, piece=piece.id, cause=piece.cause)
            self.memory.conversation.post(piece.chat, reply)

    def _job(self, piece: Piece, doing: str, duty: str = "write", *, streams: bool = False) -> Job:
        """With `streams`, the text so far follows on the lines after what is being done."""
        written, looked = list[str](), 0.0

        def on_text(text: str) -> None:
            nonlocal looked
            # An empty text starts a call.
            written.append(text or "\n\n")
            if not text or time.monotonic() - looked > LOOK_SECONDS:
                looked = time.monotonic()
                self.memory.pieces.check_unmoved(piece)
                so_far = Notation().without_marks("".join(written)).strip()
                count = f" ({plural(word_count(so_far), 'word')})" if so_far and duty == "write" else ""
                if doing:
                    self.progress(piece.chat, f"{doing}{count}\n{so_far * streams}".strip(), piece.id)

        if doing:
            on_text("")
        agent = self.roster.writer_called(piece.writer) if duty == "write" else self.roster.current().holder(duty)
        tier = {"write": "writer", "edit": "editor", "promote": "fast"}.get(duty)
        return Job(agent, piece.state, piece.id, tier or "fast", on_text, piece.language if tier else "")
