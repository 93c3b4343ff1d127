"""Looking after sends: moving and cancelling them, settling uncertain ones, drafts in the CMS, and unpublishing."""

import re
import time
from dataclasses import asdict, dataclass, replace
from datetime import datetime, tzinfo

from crew.commands import Call, Command
from crew.editorial.targets import find_target
from crew.publishing.releaser import settle_piece
from crew.publishing.rendering import Renderer
from crew.publishing.reports import label
from crew.times import spoken, take_moment
from integrations.errors import InputError
from integrations.publishers.interface import Post, Receipt
from memory import Memory
from memory.messages import Button, Reply
from memory.records import State
from memory.releases import BLOG, UNDER_WAY, Release, ReleaseState


@dataclass(frozen=True)
class Sends:
    memory: Memory
    renderer: Renderer
    zone: tzinfo

    def commands(self) -> list[Command]:
        return [
            Command("sends", "what is scheduled, uncertain or waiting to be pasted", self.listing),
            Command("move", "move a scheduled post, as in /move Friday at 8", self.move, self._hears_a_move),
            Command(
                "unschedule",
                "cancel a scheduled post",
                self.unschedule,
                re.compile(r"(?:unschedule(?: it)?|cancel the schedule)()"),
            ),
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
        lines = [
            f"- {release.id}: {label(self.memory, release)} is {release.state}"
            + f", for {spoken(datetime.fromtimestamp(release.due_at, self.zone))}" * (release.due_at > time.time())
            for states in (["uncertain"], ["handed", "reserved", "approved"])
            for release in self.memory.releases.in_state(*states)  # type: ignore[arg-type]
        ]
        return [
            Reply(
                "\n".join([*lines, "", "`/arrived N` or `/resend N` settles one."])
                if lines
                else "Nothing is waiting to go out."
            )
        ]

    def move(self, call: Call) -> list[Reply]:
        moment, _ = take_moment(call.argument, datetime.now(self.zone))
        if moment is None:
            raise InputError("Say when, as in: move it to Friday at 8.")
        release = self._scheduled(call)
        # The post carries its date, so it is made anew, from the same approved version.
        self.memory.releases.move(release, "void")
        piece = self.memory.pieces[release.piece or 0]
        moved = self.renderer.offer(piece, BLOG, self.renderer.article(piece, moment))
        self.memory.releases.move(
            moved, "approved", approved_by=call.message.id, due_at=moment.timestamp(), next_try_at=moment.timestamp()
        )
        return [Reply(f"{piece.label} will now go out on {spoken(moment)}.", piece=piece.id)]

    def unschedule(self, call: Call) -> list[Reply]:
        release = self._scheduled(call)
        for other in self.memory.releases.in_state("approved", piece=release.piece):
            self.memory.releases.move(other, "void" if other.destination in (BLOG, "archive") else "offered")
        settle_piece(self.memory, release)
        return [
            Reply(f"{label(self.memory, release)} will not go out until you approve it again.", piece=release.piece)
        ]

    def unpublish(self, call: Call) -> list[Reply]:
        piece = find_target(self.memory, call, [State.PUBLISHED], guess=True, numbered=True).piece
        held = self.memory.releases.on_the_blog(piece.id)
        if not held or not held.is_public:
            raise InputError(f"{piece.label} is not on the blog.")
        return [
            self.ask(
                self.renderer.offer(piece, BLOG, replace(Post(**held.post), public=False)),
                f"Take {piece.label} off the blog?",
            )
        ]

    def cms_draft(self, call: Call) -> list[Reply]:
        piece = find_target(self.memory, call, [State.WAITING], guess=True).piece
        held = self.memory.releases.on_the_blog(piece.id)
        if piece.state != State.WAITING or (held and held.is_public):
            raise InputError(f"{piece.label} is not an unpublished, waiting draft.")
        post = replace(self.renderer.article(piece, datetime.now(self.zone)), public=False)
        return [
            self.ask(
                self.renderer.offer(piece, BLOG, post),
                f"Put {piece.label} on the blog as a draft, hidden from readers?",
            )
        ]

    def ask(self, release: Release, question: str) -> Reply:
        buttons = [Button("Yes", f"/release {release.id}", ["yes"]), Button("No", "/decline", ["no"])]
        return Reply(f"{question}\n\nAnswer **yes** or **no**.", "question", buttons=buttons)

    def release(self, call: Call) -> list[Reply]:
        """The owner's yes to one offer that is not an article's publication."""
        release = self._numbered(call, "offered")
        if call.message.spoken:
            return [self.ask(release, "A recording can be misheard, so press or type it.")]
        if release.piece and release.destination == BLOG:
            piece = self.memory.pieces[release.piece]
            if piece.state not in (State.WAITING, State.PUBLISHED):
                raise InputError(f"{piece.label} is {piece.state} now; ask again when that is over.")
            self.memory.pieces.move(piece, State.RELEASING)
        self.memory.releases.move(release, "approved", approved_by=call.message.id, due_at=time.time())
        return []

    def skip(self, call: Call) -> list[Reply]:
        release = self._numbered(call, "offered")
        self.memory.releases.move(release, "void")
        return [Reply(f"{label(self.memory, release)} is left out.")]

    def arrived(self, call: Call) -> list[Reply]:
        release = self._numbered(call, "uncertain", "handed")
        receipt = Receipt("confirmed by you", str(release.memo.get("id", "")))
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
        self.memory.releases.move(
            release, "approved", approved_by=call.message.id, tries=0, due_at=time.time(), next_try_at=0
        )
        return []

    def _hears_a_move(self, text: str) -> str | None:
        match = re.fullmatch(r"(?i)(?:move|reschedule|postpone)(?: it| the post)? (?:to|for|until) (.+)", text)
        return match[1] if match and self.memory.pieces.in_state(State.RELEASING) else None

    def _scheduled(self, call: Call) -> Release:
        piece = find_target(self.memory, call, [State.RELEASING], guess=True).piece
        for release in self.memory.releases.in_state("approved", piece=piece.id):
            if release.destination == BLOG and release.is_public:
                return release
        raise InputError(f"{piece.label} is not waiting for its time; /sends shows what is.")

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
