"""A version's posts for the channels: made from that version alone, checked against it, and offered with it."""

import contextlib
import re
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from pydantic import BaseModel

from crew.checking.checker import Checker
from crew.checking.following import following, left_behind
from crew.checking.sentences import plain, rewrite, sentences
from crew.checking.specifics import addresses
from crew.checking.verdicts import Material
from crew.publishing.offers import Offers
from crew.publishing.rendering import for_readers, slug_of
from crew.team.staff import Job, Staff
from crew.text.language import LANGUAGES, coverage, shorten
from integrations.errors import InputError, ServiceError
from integrations.models.interface import ModelError
from integrations.publishers.interface import Post
from integrations.publishers.lengths import LIMITS, Limit, with_link
from integrations.publishers.mastodon import Mastodon
from memory import Memory
from memory.messages import Reply
from memory.records import Excerpt, Finding, Piece, State, Version
from memory.releases import Release

LATEST_HOURS = 72
# An X post may run to a short thread.
X_CHARACTERS = 750
# In a release's memo.
THE_OWNERS, DECLINED = "the owner's text", "declined"
DRAWN_FROM = 0.3
HASHTAG = re.compile(r" ?#\w+")


class Plan(BaseModel):
    suits_channel: bool
    hours_after_article: int
    text: str


@dataclass(frozen=True)
class Channels:
    memory: Memory
    names: Sequence[str]
    offers: Offers
    staff: Staff
    checker: Checker
    blog_url: str

    def plan(self, piece: Piece, version: Version, job: Job) -> dict[str, Plan]:
        """The social agent's post for each channel that has none which still holds, side by side."""
        self._ask_for_limits()
        kept = self._kept(piece, version)
        if not self.staff.profile(job).writes_channel_posts:
            return kept
        kept = {name: plan for name, plan in kept.items() if plan.text or not plan.suits_channel}
        excerpts, language = self.memory.pieces.excerpts(piece), LANGUAGES.get(piece.language, "English")
        title, article = (for_readers(plain(text), excerpts) for text in (version.title, version.body))

        def plan_one(name: str) -> Plan:
            characters = min(1200, self._limit(name).most - 100) if name != "x" else 240
            task = self.staff.prompts(
                "channel", channel=name, title=title, article=article, characters=characters, language=language
            )
            try:
                return self.staff.ask_for(Plan, job, task, 600)
            except ModelError:
                # The article is ready, and need not wait for this.
                return Plan(suits_channel=True, hours_after_article=0, text="")

        names = [name for name in self._names_for(piece) if name in LIMITS and name not in (*kept, *self._gone(piece))]
        with ThreadPoolExecutor(8) as pool:
            plans = dict(zip(names, pool.map(plan_one, names), strict=True))
        # Checked now, so that storing the offers needs no model.
        texts = [plan.text for plan in plans.values() if plan.text]
        try:
            failed = self._failing(texts, piece, version, job) if texts else []
        except ModelError:
            failed = texts
        return kept | {
            name: plan.model_copy(update={"text": ""}) if plan.text in failed else plan for name, plan in plans.items()
        }

    def offer(self, piece: Piece, plans: dict[str, Plan] | None) -> None:
        """Replaces the offers of earlier versions. Without `plans`, their texts carry over where they still hold."""
        releases = self.memory.releases
        earlier = releases.in_state("offered", "approved", piece=piece.id)
        if (held := releases.on_the_blog(piece.id)) and held.is_public:
            # Whether to take the post down is no question about a version.
            earlier = [release for release in earlier if not (release.hides_the_post and release.state == "offered")]
        plans = self._kept(piece, self.memory.pieces.version(piece)) if plans is None else plans
        theirs = {release.destination for release in earlier if release.memo.get(THE_OWNERS)}
        for release in earlier:
            releases.move(release, "void")
        lapsed = [r.destination for r in earlier if r.state == "approved" and r.destination in self.names]
        if lapsed and piece.state == State.WAITING:
            told = f"Your approval for {' and '.join(dict.fromkeys(lapsed))} was for the earlier text. Give a new one."
            self.memory.conversation.post(piece.chat, Reply(told, "notice", piece.writer, piece.id, cause=piece.cause))
        left_out = {*self._gone(piece), *self._declined(piece)}
        for name in (name for name in self._names_for(piece) if name not in left_out and not piece.channel):
            article = replace(self.offers.article(piece), marker=uuid.uuid4().hex)
            plan = plans.get(name) if name in LIMITS else None
            if plan and not plan.suits_channel:
                continue
            if name in LIMITS:
                article = replace(article, body=self._text_for(name, plan, piece, article))
            hours = min(max(plan.hours_after_article, 0), LATEST_HOURS) if plan else 0
            release = self.offers.make(piece, name, article, delay=3600 * hours)
            if name in theirs and plan and plan.text:
                releases.move(release, "offered", memo={THE_OWNERS: True})

    def rewrite(self, piece: Piece, name: str, text: str, *, is_the_owners: bool) -> list[Finding]:
        """Returns where a text of the owner's departs from the article."""
        unsent = self.memory.releases.in_state("offered", "approved", piece=piece.id)
        old = next((release for release in unsent if release.destination == name), None)
        if name in self._gone(piece):
            raise InputError(f"{piece.label} has gone to {name} already, and goes there only once.")
        if not text or name not in LIMITS or name not in self.names:
            raise InputError(f"{piece.label} has no unsent post for '{name}'; write it as: mastodon: your text.")
        if not self._fits(name, text, piece):
            raise InputError(f"With its link, that is too long for {name}; shorten it.")
        findings = self._findings([text], piece, self.memory.pieces.version(piece))
        if not is_the_owners and (findings or self._gives_away(text, piece)):
            raise InputError(f"That text for {name} says or links to something that the article does not.")
        if old:
            self.memory.releases.move(old, "void")
        post = replace(self.offers.article(piece), body=text, marker=uuid.uuid4().hex)
        release = self.offers.make(piece, name, post, delay=old.delay if old else 0)
        self.memory.releases.move(release, "offered", memo={THE_OWNERS: is_the_owners})
        return [finding for finding in findings if finding.excerpt and finding.severity == "problem"]

    def _names_for(self, piece: Piece) -> Sequence[str]:
        """A correction to one of the blog's old posts is no news."""
        held = self.memory.releases.on_the_blog(piece.id)
        return () if held and held.post.get("is_old") and held.is_public else self.names

    def _gone(self, piece: Piece) -> set[str]:
        sends = self.memory.releases.in_state("reserved", "sent", "uncertain", "handed", piece=piece.id)
        return {release.destination for release in sends}

    def _declined(self, piece: Piece) -> set[str]:
        """Those whose last post the owner left out."""
        last = {r.destination: r for r in self.memory.releases.in_state("void", "offered", "approved", piece=piece.id)}
        return {name for name, release in last.items() if release.memo.get(DECLINED)}

    def _kept(self, piece: Piece, new: Version) -> dict[str, Plan]:
        """What was planned for the version before. A text that no longer holds is empty."""
        unsent = self.memory.releases.in_state("offered", "approved", piece=piece.id)
        kept = {r.destination: self._carried(r, piece, new) for r in unsent if r.destination in LIMITS}
        nothing = Plan(suits_channel=False, hours_after_article=0, text="")
        return kept | dict.fromkeys(self._declined(piece), nothing)

    def _carried(self, release: Release, piece: Piece, new: Version) -> Plan:
        """It follows a correction in the article. A model's gives way once a sentence that it drew on has changed."""
        old, was = self.memory.pieces.version(piece, release.version), release.post["body"]
        text = following(was, old.body, new.body)
        if was in _stand_ins(Post(**release.post)):
            text = for_readers(f"{new.title}\n\n{new.description}", self.memory.pieces.excerpts(piece))
        elif release.memo.get(THE_OWNERS):
            text = "" if left_behind(text, old.body, new.body) else text
        elif _rests_on_a_change(text, old, new) or left_behind(text, old.body, new.body):
            text = ""
        return Plan(suits_channel=True, hours_after_article=int(release.delay / 3600), text=text)

    def _text_for(self, name: str, plan: Plan | None, piece: Piece, article: Post) -> str:
        written = [plan.text.strip()] if plan and plan.text.strip() else []
        if plan and not written:
            told = (
                f"I have no post for {name} that fits the article as it stands, so its title and description stand in."
            )
            self.memory.conversation.post(piece.chat, Reply(told, "notice", piece.writer, piece.id, cause=piece.cause))
        return next((text for text in (*written, *_stand_ins(article)) if self._fits(name, text, piece)), "")

    def _failing(self, texts: list[str], piece: Piece, version: Version, job: Job) -> list[str]:
        flagged = [finding.sentence for finding in self._findings(texts, piece, version, job)]
        return [
            text
            for text in texts
            if self._gives_away(text, piece) or any(sentence in HASHTAG.sub("", text) for sentence in flagged)
        ]

    def _findings(self, texts: list[str], piece: Piece, version: Version, job: Job | None = None) -> list[Finding]:
        """Against the article alone. What is flagged there is not cleared by being repeated."""
        body = rewrite(version.body, {s: "" for s in sentences(version.body) if s.text in _problems_of(version)})
        article = Material([Excerpt("owner", f"{version.title}\n{plain(body)}", number=1)], piece.language)
        posts, judge = HASHTAG.sub("", "\n\n".join(texts)), (self.staff, job) if job else None
        return self.checker.review(posts, article, judge=judge, only_recall=job is None).findings

    def _gives_away(self, text: str, piece: Piece) -> bool:
        """A private note's name, or a link or a mention that the owner never made."""
        names_a_note = for_readers(text, self.memory.pieces.excerpts(piece)) != text
        return bool(names_a_note or addresses(text) or re.search(r"(?<!\w)@\w", text))

    def _fits(self, name: str, text: str, piece: Piece) -> bool:
        # The address is not known until the article is out, so room is left for a longer one.
        link = f"{self.blog_url or 'https://' + 'x' * 30}/2000/01/01/{slug_of(piece, piece.title)}-10/"
        return len(text) <= X_CHARACTERS if name == "x" else self._limit(name).fits(with_link(text, link))

    def _limit(self, name: str) -> Limit:
        return replace(LIMITS[name], most=self.memory.store.kept(f"limit of {name}") or LIMITS[name].most)

    def _ask_for_limits(self) -> None:
        """Each Mastodon server sets its own. Until it answers, the last known one holds."""
        for name in self.names:
            if isinstance(destination := self.offers.outlets[name].destination, Mastodon):
                with contextlib.suppress(ServiceError):
                    self.memory.store.keep(f"limit of {name}", destination.most_characters)


def _stand_ins(article: Post) -> list[str]:
    """These have been checked with the article."""
    return [f"{article.title}\n\n{article.description}", article.title, shorten(article.title, 80)]


def _problems_of(version: Version) -> set[str]:
    return {finding.sentence for finding in version.problems}


def _rests_on_a_change(post: str, old: Version, new: Version) -> bool:
    before = [sentence.text for sentence in sentences(old.body) if not sentence.is_heading]
    after = {sentence.text for sentence in sentences(new.body)}
    for claim in sentences(post):
        source = max(before, key=lambda text: coverage(claim.text, text), default="")
        is_changed = source not in after and following(source, old.body, new.body) not in after
        if is_changed and coverage(claim.text, source) >= DRAWN_FROM:
            return True
    return False
