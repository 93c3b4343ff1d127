"""Looking after sends: settling uncertain ones, drafts in the CMS, and unpublishing."""

import re
import time
from dataclasses import asdict, dataclass, replace
from datetime import datetime, tzinfo

from crew.commands import Call, Command
from crew.editorial.targets import find_target
from crew.publishing.offers import Offers, ask_about
from crew.publishing.releaser import settle_piece
from crew.publishing.reports import label
from crew.publishing.rescheduling import withdraw_approvals
from crew.times import spoken
from integrations.errors import InputError
from integrations.publishers.interface import Post, Receipt
from memory import Memory
from memory.messages import Reply
from memory.records import State
from memory.releases import BLOG, UNDER_WAY, Release, ReleaseState


@dataclass(frozen=True)
class Sends:
    memory: Memory
    offers: Offers
    zone: tzinfo

    def commands(self) -> list[Command]:
        return [
            Command("sends", "what is scheduled, uncertain or waiting to be pasted", self.listing),
            Command(
                "unpublish",
                "take a post off the blog",
                self.unpublish,
                re.compile(r"(?:unpublish|take down)(?: it| the post| #?(?=\d))?(\d{0,9})"),
            ),
            Command("cms_draft", "", self.cms_draft),
            Command("release", "", self.release),
            Command("skip", "", self.skip),
            Command("arrived", "", self.arrived, re.compile(r"(?:it arrived|posted)()")),
            Command("resend", "", self.resend, re.compile(r"send (?:it )?again()")),
        ]

    def listing(self, call: Call) -> list[Reply]:
        releases, lines = self.memory.releases, []
        for release in releases.in_state("uncertain") + releases.in_state("handed", "reserved", "approved"):
            line = f"- {release.id}: {label(self.memory, release)} is {release.state}"
            lines.append(f"{line}, for {self._due(release)}" if release.due_at > time.time() else line)
        if not lines:
            return [Reply("Nothing is waiting to go out.")]
        how = "`/arrived N`, `/resend N` or `/skip N` settles one. “Move it to …” or “unschedule” changes a time."
        return [Reply("\n".join([*lines, "", how]))]

    def unpublish(self, call: Call) -> list[Reply]:
        piece = find_target(self.memory, call, [State.PUBLISHED], guess=True, numbered=True).piece
        held = self.memory.releases.on_the_blog(piece.id)
        if not held or not held.is_public:
            raise InputError(f"{piece.label} is not on the blog.")
        if held.place != self.offers.place_of(BLOG):
            raise InputError(f"{piece.label} is at {held.address}, which is not your blog now; take it down there.")
        return [
            ask_about(
                self.offers.make(piece, BLOG, replace(Post(**held.post), public=False)),
                f"Take {piece.label} off the blog?",
            )
        ]

    def cms_draft(self, call: Call) -> list[Reply]:
        piece = find_target(self.memory, call, [State.WAITING], guess=True).piece
        held = self.memory.releases.on_the_blog(piece.id)
        if piece.state != State.WAITING or (held and held.is_public):
            raise InputError(f"{piece.label} is not an unpublished, waiting draft.")
        post = replace(self.offers.article(piece, datetime.now(self.zone)), public=False)
        return [
            ask_about(
                self.offers.make(piece, BLOG, post),
                f"Put {piece.label} on the blog as a draft, hidden from readers?",
            )
        ]

    def release(self, call: Call) -> list[Reply]:
        """The owner's yes to one offer that is not an article's publication."""
        release = self._numbered(call, "offered")
        if call.message.spoken:
            return [ask_about(release, "A recording can be misheard, so press or type it.")]
        if release.piece and release.destination == BLOG:
            piece = self.memory.pieces[release.piece]
            if piece.state not in (State.WAITING, State.PUBLISHED):
                raise InputError(f"{piece.label} is {piece.state} now; ask again when that is over.")
            self.memory.pieces.move(piece, State.RELEASING)
            withdraw_approvals(self.memory, piece.id)
        self.offers.approve(release, call.message.id, time.time())
        return []

    def skip(self, call: Call) -> list[Reply]:
        release = self._numbered(call, "offered", "approved", "uncertain", "handed")
        self.memory.releases.move(release, "void")
        if release.state != "offered":
            settle_piece(self.memory, release)
        left_out = f"{label(self.memory, release)} is left out."
        return [Reply(left_out if release.follows_the_article else "Left as it is.")]

    def arrived(self, call: Call) -> list[Reply]:
        release = self._numbered(call, "uncertain", "handed")
        if release.destination == BLOG and release.place == self.offers.place_of(BLOG):
            # A blog finds the post by its marker, and updates and channels need the address that it then gives.
            return self._again(release, call)
        receipt = Receipt("confirmed by you")
        self.memory.releases.move(release, "sent", receipt=asdict(receipt), sent_at=time.time())
        settle_piece(self.memory, release)
        return [Reply(f"Marked {label(self.memory, release)} as sent.")]

    def resend(self, call: Call) -> list[Reply]:
        release = self._numbered(call, "uncertain", "failed")
        later = [
            other
            for other in self.memory.releases.in_state(*UNDER_WAY, "sent", piece=release.piece)
            if other.id > release.id
        ]
        if (release.destination == BLOG and release.state == "failed") or any(
            o.destination == release.destination for o in later if release.piece
        ):
            raise InputError("That send has been overtaken; approve the draft again instead.")
        return self._again(release, call)

    def _again(self, release: Release, call: Call) -> list[Reply]:
        self.offers.approve(release, call.message.id, max(time.time(), release.due_at))
        if release.due_at <= time.time():
            return []
        return [Reply(f"{label(self.memory, release)} keeps its time, {self._due(release)}.")]

    def _due(self, release: Release) -> str:
        return spoken(datetime.fromtimestamp(release.due_at, self.zone))

    def _numbered(self, call: Call, *states: ReleaseState) -> Release:
        # Without a number, only something that is waiting for the owner's word.
        found = self.memory.releases.in_state(*(states if call.argument else [s for s in states if s != "failed"]))
        found = [release for release in found if call.argument in ("", str(release.id))]
        if len(found) != 1:
            raise InputError(
                "Say which send, by its number in /sends."
                if found
                else "That is settled already; /sends shows what is not."
            )
        return found[0]
