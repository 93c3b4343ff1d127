"""The only way out. Each approved release is reserved, sent and confirmed, and never repeated blindly."""

import contextlib
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace

from crew.publishing.missed import LATEST_SECONDS, MissedTimes
from crew.publishing.offers import Outlet
from crew.publishing.reports import failed_reply, handed_reply, label, sent_reply, uncertain_reply
from crew.team.failures import explain
from crew.team.notices import Notices
from crew.team.roster import RosterFile
from integrations.comments import without_comments
from integrations.errors import ServiceError
from integrations.publishers.interface import Attempt, Destination, NotSent, Post, Receipt, Refused
from memory import Memory
from memory.leases import lease
from memory.messages import Message, Reply
from memory.pieces import Overtaken
from memory.records import Piece, State
from memory.releases import ARCHIVE, BLOG, FAILURE, UNDER_WAY, Release, ReleaseState

MAX_TRIES = 6
FIRST_WAIT_SECONDS = 60
OVERDUE_SECONDS = 900
LONGEST_WAIT_FOR_ARTICLE = 86_400


@dataclass(frozen=True)
class Releaser:
    memory: Memory
    roster: RosterFile
    outlets: Mapping[str, Outlet]
    notices: Notices
    missed: MissedTimes
    # Whether an address shows a page.
    answers: Callable[[str], bool]
    # Takes what must not go out from a piece. True if it had to, which voids the piece's approvals.
    screen: Callable[[Piece, bool], bool]
    # Whether a message that waits could change the piece of that number.
    may_be_about: Callable[[Message, int], bool]

    def run_due(self, *, wait: bool = False, is_catching_up: bool = False) -> bool:
        """True if a release ended. With `wait`, it also waits for one that another process is sending.

        What is overdue stays while a front door `is_catching_up` on messages, since one of them may stop it.
        """
        releases, ended = self.memory.releases, False
        self.missed.tell_of_unanswered()
        for listed in sorted(
            releases.in_state("approved", "reserved"), key=lambda release: release.destination != BLOG
        ):
            if listed.next_try_at <= time.time() and not (is_catching_up and _is_overdue(listed)):
                with lease(self.memory.folder, f"release-{listed.id}", wait=wait) as granted:
                    release = releases[listed.id]
                    if granted and release.state in ("approved", "reserved") and release.next_try_at <= time.time():
                        with contextlib.suppress(Overtaken):
                            self._advance(release)
                        ended |= releases[release.id].state not in ("approved", "reserved")
        return ended

    def _advance(self, release: Release) -> None:
        if self.missed.hold_if_stale(release):
            return None
        outlet = self.outlets.get(release.destination)
        outlet = outlet if outlet and outlet.place == release.place else None
        # Still reserved means that an earlier try ended with no clear outcome, perhaps in a crash.
        is_repeat = release.state == "reserved"
        safe_seconds = outlet.destination.repeatable_seconds if outlet and outlet.destination else 0
        if is_repeat and time.time() - release.memo["reserved_at"] >= safe_seconds:
            return self._end(release, "uncertain", uncertain_reply(self.memory, release, "I got no confirmation."))
        if outlet is None:
            return self._fail(release, f"{release.destination} is no longer set up as it was when you approved this.")
        piece = self.memory.pieces[release.piece] if release.piece else None
        if piece and not is_repeat and release.is_public and self.memory.pieces.version(piece).digest != release.digest:
            return self._fail(release, "The text has changed since you approved it.")
        try:
            if piece and not is_repeat and self.screen(piece, release.is_public):
                return None
        except ServiceError as error:
            return self._fail(release, str(error))
        post = Post(**release.post)
        if release.is_public and not is_repeat and self._gives_away(post):
            return self._fail(release, "It holds a secret or a hidden comment; edit the piece to take that out.")
        if release.follows_the_article:
            link = release.memo.get("link") if is_repeat else self._link_to_article(release)
            if link is None:
                return None
            post = replace(post, link=link)
        if release.part > 1:
            sent = self.memory.releases.in_state("sent", piece=release.piece)
            if all(other.part != release.part - 1 for other in sent):
                return None
            # One that only the owner has seen arrive has no id, so the thread goes on from the one before.
            post = replace(post, follows=[other.receipt["id"] for other in sent if other.receipt["id"]])
        if self._waits_for_the_owners_word(release):
            return None
        if outlet.destination is None:
            return self._end(release, "handed", handed_reply(self.memory, release, post.link))
        return self._send(release, outlet.destination, post)

    def _waits_for_the_owners_word(self, release: Release) -> bool:
        """A message that has not been read yet may be the one that stops it."""
        approval = self.memory.conversation.message(release.approved_by)
        if release.tries or release.part > 1 or not (release.is_public and release.piece and approval):
            return False
        is_scheduled = release.due_at > approval.sent_at + FIRST_WAIT_SECONDS
        waiting = self.memory.conversation.waiting_after(approval.id) if is_scheduled or _is_overdue(release) else []
        message = next((message for message in waiting if self.may_be_about(message, release.piece)), None)
        if message is None or not _is_overdue(release):
            return message is not None and message.sent_at < release.due_at
        if time.time() < message.sent_at + OVERDUE_SECONDS:
            # It is most likely being answered.
            return True
        if not self.missed.hold(release, "a message of yours was still unread, and might have been about it"):
            self.memory.releases.move(release, "approved", next_try_at=time.time() + FIRST_WAIT_SECONDS)
            self._alert_once(release, f"It waits until your message in the {message.chat} chat has been read.")
        return True

    def _gives_away(self, post: Post) -> bool:
        """For what screening does not cover: tags, and a channel's post for an article that is out already."""
        whole, short = (
            " ".join([post.title, post.body, post.description, post.front_matter, *post.tags]),
            f"{post.title} {post.description}",
        )
        return self.notices.redact(whole) != whole or without_comments(short) != short

    def _send(self, release: Release, destination: Destination, post: Post) -> None:
        releases, is_repeat = self.memory.releases, release.state == "reserved"
        memo = release.memo if is_repeat else release.memo | {"reserved_at": time.time(), "link": post.link}
        if not releases.move(release, "reserved", memo=memo, tries=release.tries + 1):
            return
        release = releases[release.id]
        held = releases.on_the_blog(release.piece) if release.destination == BLOG else None
        earlier = Receipt(**held.receipt) if held and held.place == release.place else None
        attempt = Attempt(
            memo,
            lambda new: releases.move(release, "reserved", memo=new),
            is_repeat,
            earlier,
        )
        try:
            receipt = destination.send(post, attempt)
        except Exception as error:
            self._after_failure(release, error, is_repeat, destination)
        else:
            self._end(release, "sent", sent_reply(self.memory, release, receipt), receipt)

    def _after_failure(self, release: Release, error: Exception, was_unclear: bool, destination: Destination) -> None:
        reason, out_of_tries = self.notices.redact(explain(error)), release.tries >= MAX_TRIES
        # A clear no to a second try says nothing about the first.
        unclear = was_unclear or not isinstance(error, NotSent | Refused)
        if out_of_tries or isinstance(error, Refused) or (unclear and not destination.repeatable_seconds):
            return (
                self._end(release, "uncertain", uncertain_reply(self.memory, release, reason))
                if unclear
                else self._fail(release, reason)
            )
        if unclear and not was_unclear:
            return self._advance(self.memory.releases[release.id])
        with self.memory.store.transaction():
            asked = error.wait_seconds if isinstance(error, NotSent) else 0
            later = time.time() + max(asked, FIRST_WAIT_SECONDS * 2 ** (release.tries - 1))
            self.memory.releases.move(release, "reserved" if unclear else "approved", next_try_at=later)
            self._alert_once(self.memory.releases[release.id], f"{reason} I will keep trying.")
        return None

    def _link_to_article(self, release: Release) -> str | None:
        """None while a channel has to wait for its article, or once it has been given up."""
        releases, now = self.memory.releases, time.time()
        article = releases.on_the_blog(release.piece)
        if not article or not article.is_public or article.digest != release.digest:
            return None
        if release.destination == ARCHIVE:
            return article.address
        due = max(release.due_at, (article.sent_at or 0) + release.delay)
        if not article.address.startswith("http"):
            self._fail(release, "The article has no web address; set blog_url.")
        elif now < due:
            releases.move(release, "approved", next_try_at=due)
        elif now > due + LATEST_SECONDS:
            self._fail(release, "It is over a week late, and may be out of date by now.")
        elif self.answers(article.address):
            return article.address
        elif now > due + LONGEST_WAIT_FOR_ARTICLE:
            self._fail(release, f"{article.address} has not answered for a day.")
        else:
            releases.move(release, "approved", next_try_at=now + FIRST_WAIT_SECONDS)
            if now > due + OVERDUE_SECONDS:
                self._alert_once(release, f"It is overdue, because {article.address} does not answer yet.")
        return None

    def _alert_once(self, release: Release, reason: str) -> None:
        if not release.memo.get("alerted"):
            self.memory.releases.move(release, release.state, memo=release.memo | {"alerted": True, FAILURE: reason})
            self._tell(release, Reply(f"{label(self.memory, release)} has not gone out yet. {reason}", "notice"))

    def _fail(self, release: Release, reason: str) -> None:
        memo = self.memory.releases[release.id].memo | {FAILURE: reason}
        self.memory.releases.move(release, release.state, memo=memo)
        self._end(release, "failed", failed_reply(self.memory, release, reason))

    def _end(self, release: Release, state: ReleaseState, reply: Reply, receipt: Receipt | None = None) -> None:
        with self.memory.store.transaction():
            columns = {"receipt": asdict(receipt), "sent_at": time.time()} if receipt else {}
            if self.memory.releases.move(release, state, **columns):
                settle_piece(self.memory, release)
                late = receipt and not release.delay and release.destination == BLOG and _is_overdue(release)
                if state != "sent" or release.part == release.post.get("parts", 0):
                    self._tell(release, replace(reply, text=reply.text + (" It went out late." if late else "")))

    def _tell(self, release: Release, reply: Reply) -> None:
        """As an answer to the approval if that was just now, and otherwise as news."""
        cause = self.memory.conversation.message(release.approved_by)
        roster = self.roster.current()
        promoters = roster.with_duty("promote") if release.destination != BLOG else []
        reply = replace(reply, piece=release.piece, agent=next(iter(promoters), roster.holder("publish")).name)
        if cause and time.time() - cause.sent_at < OVERDUE_SECONDS:
            self.memory.conversation.post(cause.chat, replace(reply, cause=cause.id))
        else:
            self.notices.post(reply)


def _is_overdue(release: Release) -> bool:
    return time.time() > release.due_at + OVERDUE_SECONDS


def settle_piece(memory: Memory, release: Release) -> None:
    """Brings a piece's state into line with what the blog now holds."""
    if not release.is_the_piece or release.piece is None or memory.releases[release.id].state == "uncertain":
        return None
    if release.part:
        return _settle_thread(memory, memory.releases[release.id], memory.pieces[release.piece])
    piece, held = memory.pieces[release.piece], memory.releases.on_the_blog(release.piece)
    if piece.state == State.RELEASING:
        live = held and held.is_public and held.digest == memory.pieces.version(piece).digest
        memory.pieces.move(piece, State.PUBLISHED if live else State.WAITING)
    return None


def _settle_thread(memory: Memory, release: Release, piece: Piece) -> None:
    """After a post that did not go out, the rest wait for a new approval."""
    is_out, rest = release.state in ("sent", "handed"), memory.releases.in_state(*UNDER_WAY, piece=piece.id)
    if piece.state != State.RELEASING or (is_out and rest):
        return
    for later in (later for later in rest if later.state == "approved"):
        memory.releases.move(later, "void")
    memory.pieces.move(piece, State.PUBLISHED if is_out and release.part == release.post["parts"] else State.WAITING)
