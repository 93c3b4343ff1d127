"""A version's posts for the channels: made from that version alone, checked against it, and offered with it."""

import contextlib
import re
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from pydantic import BaseModel

from crew.checking.checker import Checker
from crew.checking.citing import cite
from crew.checking.sentences import plain, sentences
from crew.checking.specifics import addresses
from crew.publishing.offers import Offers
from crew.publishing.rendering import for_readers, slug_of
from crew.team.staff import Job, Staff
from crew.text.language import LANGUAGES, shorten
from integrations.errors import InputError, ServiceError
from integrations.publishers.interface import Post
from integrations.publishers.lengths import LIMITS, Limit, with_link
from integrations.publishers.mastodon import Mastodon
from memory import Memory
from memory.records import Excerpt, Piece, Version

LATEST_HOURS = 72
# An X post may run to a short thread.
X_CHARACTERS = 750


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
        """The social agent's post for each channel, side by side."""
        self._ask_for_limits()
        if not self.staff.profile(job).writes_channel_posts:
            return {}
        excerpts, language = self.memory.pieces.excerpts(piece), LANGUAGES.get(piece.language, "English")
        title, article = (for_readers(plain(text), excerpts) for text in (version.title, version.body))

        def plan_one(name: str) -> Plan:
            characters = min(1200, self._limit(name).most - 100) if name != "x" else 240
            task = self.staff.prompts(
                "channel", channel=name, title=title, article=article, characters=characters, language=language
            )
            return self.staff.ask_for(Plan, job, task, 600)

        names = [name for name in self.names if name in LIMITS]
        with ThreadPoolExecutor(8) as pool:
            plans = dict(zip(names, pool.map(plan_one, names), strict=True))
        for plan in plans.values():
            # Judged now, so that storing the offers needs no model.
            self._holds(plan.text, piece, version, judge_new=True)
        return plans

    def offer(self, piece: Piece, plans: dict[str, Plan] | None) -> None:
        """Replaces the offers of earlier versions. Without `plans`, their texts carry over where they still hold."""
        releases = self.memory.releases
        earlier = releases.in_state("offered", "approved", piece=piece.id)
        for release in earlier:
            releases.move(release, "void")
        carried = {
            r.destination: Plan(suits_channel=True, hours_after_article=int(r.delay / 3600), text=r.post["body"])
            for r in earlier
        }
        gone = self._gone(piece)
        for name in (name for name in self.names if name not in gone):
            article = replace(self.offers.article(piece), marker=uuid.uuid4().hex)
            plan = (carried if plans is None else plans).get(name) if name in LIMITS else None
            if plan and not plan.suits_channel:
                continue
            if name in LIMITS:
                article = replace(article, body=self._text_for(name, plan, piece, article))
            hours = min(max(plan.hours_after_article, 0), LATEST_HOURS) if plan else 0
            self.offers.make(piece, name, article, delay=3600 * hours)

    def rewrite(self, piece: Piece, name: str, text: str, *, is_the_owners: bool) -> None:
        unsent = self.memory.releases.in_state("offered", "approved", piece=piece.id)
        old = next((release for release in unsent if release.destination == name), None)
        if name in self._gone(piece):
            raise InputError(f"{piece.label} has gone to {name} already, and goes there only once.")
        if not text or name not in LIMITS or name not in self.names:
            raise InputError(f"{piece.label} has no unsent post for '{name}'; write it as: mastodon: your text.")
        if not self._fits(name, text, piece):
            raise InputError(f"With its link, that is too long for {name}; shorten it.")
        if not is_the_owners and not self._holds(text, piece, self.memory.pieces.version(piece)):
            raise InputError(f"That text for {name} says or links to something that the article does not.")
        if old:
            self.memory.releases.move(old, "void")
        post = replace(self.offers.article(piece), body=text, marker=uuid.uuid4().hex)
        self.offers.make(piece, name, post, delay=old.delay if old else 0)

    def _gone(self, piece: Piece) -> set[str]:
        sends = self.memory.releases.in_state("reserved", "sent", "uncertain", "handed", piece=piece.id)
        return {release.destination for release in sends}

    def _text_for(self, name: str, plan: Plan | None, piece: Piece, article: Post) -> str:
        """What the checker refuses gives way to the title and description, which have been checked."""
        version = self.memory.pieces.version(piece)
        written = [plan.text.strip()] if plan and self._holds(plan.text, piece, version) else []
        texts = [*written, f"{article.title}\n\n{article.description}", article.title, shorten(article.title, 80)]
        return next((text for text in texts if self._fits(name, text, piece)), "")

    def _holds(self, text: str, piece: Piece, version: Version, *, judge_new: bool = False) -> bool:
        article = [Excerpt("owner", f"{version.title}. {plain(version.body)}", number=1)]
        body = cite(re.sub(r"#\w+", "", text), article)
        findings = self.checker.review("", body, article, language=piece.language, judge_new=judge_new).findings
        gives_away = for_readers(text, self.memory.pieces.excerpts(piece)) != text
        points_elsewhere = addresses(text) or re.search(r"(?<!\w)@\w", text)
        return bool(sentences(text)) and not (findings or gives_away or points_elsewhere)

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
