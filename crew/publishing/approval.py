"""The owner's verdict on a draft. This is the only place where an approval is made."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from crew.commands import Call, Command, yes_and_no
from crew.editorial.presentation import present
from crew.editorial.targets import Target, find_target
from crew.language import coverage, plural, word_count
from crew.publishing.channels import Channels
from crew.publishing.offers import Offers
from crew.publishing.reports import still_to_approve
from crew.publishing.rescheduling import withdraw_approvals
from crew.times import DAY, TIME_EXAMPLES, spoken, take_moment
from integrations.errors import InputError
from integrations.publishers.lengths import LIMITS
from memory import Memory
from memory.messages import Button, Reply
from memory.records import OPEN, WRITING, Piece, State
from memory.releases import ARCHIVE, BLOG, UNDER_WAY, Release

THE_ARTICLE = {"all", "blog", "article"}
BY_TITLE = re.compile(
    r"(?i)(?:approve|publish|schedule|post) (?:the|my) (.{2,60}?) (?:piece|post|article|draft|one)\b([^?]*)"
)
TIMED = re.compile(
    r"(?i)(?:approve|publish|schedule)(?: it| this)?( all)?( anyway)? "
    rf"((?:for|on|at|in|tomorrow|tonight|next|{DAY})\b[^?]*)"
)


@dataclass(frozen=True)
class Verdicts:
    memory: Memory
    offers: Offers
    channels: Channels
    zone: tzinfo

    def commands(self) -> list[Command]:
        return [
            Command(
                "approve",
                "publish the waiting draft; also “all”, a channel, “anyway” or a time",
                self.approve,
                self._hears,
            ),
            Command("reject", "give a draft up", self.reject),
            Command("hold", "", lambda call: [Reply("Nothing is published until you approve it.")]),
            Command("check_approval", "", self.check_approval, self._hears_a_title),
        ]

    @property
    def _names(self) -> set[str]:
        """A usual channel is known also while it is not set up, so that naming it never passes for feedback."""
        return {*THE_ARTICLE, *LIMITS, "newsletter", *self.channels.names}

    def _hears(self, text: str) -> str | None:
        if timed := TIMED.fullmatch(text.rstrip(".!")):
            moment, rest = take_moment(timed[3], datetime.now(self.zone))
            # A time that cannot be read is heard too, so that the owner is told that nothing was approved.
            meant = (moment and word_count(rest) < 3) or text.lower().startswith("approve")
            return "".join(timed.groups(" ")[:2]) + f" {timed[3]}" if meant else None
        one = f"(?:{'|'.join(self._names)})"
        named = re.fullmatch(
            rf"(?i)approve (?:the )?({one}(?:(?:,| and|,? and the)? {one})*(?: anyway)?)(?: post)?[.!]?", text
        )
        return named[1] if named else None

    def _hears_a_title(self, text: str) -> str | None:
        """ "Publish the bread piece tomorrow" only guesses at a draft, so it is confirmed first."""
        if not (asked := BY_TITLE.fullmatch(text)):
            return None
        rest = take_moment(asked[2], datetime.now(self.zone))[1]
        if not re.fullmatch(r"(?i)(?:\W|for|on|to|the|my|blog|now|please)*", rest):
            return None
        waiting = self.memory.pieces.in_state(State.WAITING)
        meant = [piece for piece in waiting if coverage(asked[1], piece.title) == 1]
        meant = meant or [piece for piece in waiting if coverage(asked[1], piece.said) == 1]
        return f"{meant[0].id} {asked[2]}" if len(meant) == 1 else None

    def approve(self, call: Call) -> list[Reply]:
        moment, rest = take_moment(call.argument, datetime.now(self.zone))
        words = set(re.findall(r"\w+", re.sub(r"^\s*\d+(?![\d./-]*[./-]\d)", "", rest.lower())))
        named = words & self._names
        if words - named - {"anyway", "for", "on", "and", "the"}:
            raise InputError(
                "Nothing was approved. Approve takes only a draft's number, a channel, “anyway” and a time; "
                f"send any changes first. If that was a time, I cannot read it. {TIME_EXAMPLES}"
            )
        call, replies = replace(call, argument=rest), []
        with_article = not named or bool(named & THE_ARTICLE)
        for target in self._targets(call, named):
            piece = target.piece
            channels = [r for r in self.memory.releases.channels_offered(piece.id) if named & {"all", r.destination}]
            article = with_article and not (channels and piece.state in (State.RELEASING, State.PUBLISHED))
            if objections := self._objections(target, call, words, article):
                replies += objections
            elif call.message.spoken:
                replies.append(_confirmation(piece, call, moment))
            elif not article and not channels:
                replies.append(Reply(f"{piece.label} has no such post waiting for approval.", piece=piece.id))
            else:
                replies += self._release(piece, call, moment, channels, article)
        return replies

    def _targets(self, call: Call, named: set[str]) -> list[Target]:
        # A draft that is being revised counts, or its "approve" would fall on another one.
        states = [*WRITING, State.WAITING, State.PAUSED]
        candidates = self.memory.pieces.in_state(*states)
        if named and not (call.piece or call.message.reply_to or re.match(r"\d", call.argument)):
            offered = [release.piece for release in self.memory.releases.channels_offered(None)]
            focus = self.memory.conversation.last_seen(call.message, about_a_piece=True)
            if len({piece.parent or piece.id for piece in candidates}) == 1:
                call = replace(call, piece=candidates[0].id)
            elif not candidates and offered:
                call = replace(call, piece=focus.piece if focus and focus.piece in offered else offered[-1])
        target = find_target(self.memory, call, states, guess=False, numbered=True)
        family = self.memory.pieces.family(target.piece) if "all" in named else []
        return [target, *(Target(piece) for piece in family if piece.id != target.piece.id and piece.state in OPEN)]

    def _objections(self, target: Target, call: Call, words: set[str], article: bool) -> list[Reply]:
        piece = target.piece
        if (article or piece.state not in (State.RELEASING, State.PUBLISHED)) and (refusal := self._refusal(piece)):
            return [Reply(refusal, piece=piece.id)]
        version = self.memory.pieces.version(piece)
        if target.version not in (None, version.number):
            stale = f"You approved version {target.version}, but {piece.label} is now at version {version.number}."
            return [Reply(f"{stale} Nothing was published; here is the current one."), present(self.memory, piece)]
        if not self.memory.conversation.was_shown(piece.id, version.number, call.message.sent_at):
            return [Reply("You had not seen this version yet, so nothing was published."), present(self.memory, piece)]
        if article and version.problems and "anyway" not in words:
            text = f"{piece.label} has {plural(len(version.problems), 'open problem')}, so it was not published."
            button = Button("Approve anyway", f"/approve #{piece.id}.{version.number} anyway")
            advice = "Say what to change, or **approve anyway**."
            return [Reply(f"{text} {advice}", piece=piece.id, version=version.number, buttons=[button])]
        return []

    def _release(
        self, piece: Piece, call: Call, moment: datetime | None, channels: list[Release], article: bool
    ) -> list[Reply]:
        when, replies = moment or datetime.now(self.zone), []
        approved = [*channels, *(self._offer_article(piece, when) if article else ())]
        for release in approved:
            self.offers.approve(release, call.message.id, when.timestamp())
        if article:
            self.memory.pieces.move(piece, State.RELEASING, chat=call.message.chat, cause=call.message.id, feedback=[])
        if channels:
            names = ", ".join(release.destination for release in channels)
            waits = not article and piece.state not in (State.RELEASING, State.PUBLISHED)
            once = "you have approved the article too" if waits else "the article's address answers"
            replies.append(Reply(f"Approved for {names}, to follow once {once}.", "notice", piece=piece.id))
        if moment:
            what = f"{piece.label} will go out on" if article else "That will not be before"
            how = "Say “move it to …” or “unschedule” to change that."
            replies.append(Reply(f"{what} {spoken(moment)}. {how}", piece=piece.id))
        return replies

    def _offer_article(self, piece: Piece, when: datetime) -> list[Release]:
        releases, post = self.memory.releases, self.offers.article(piece, when)
        # An open question, such as whether to save it as a draft there, is overtaken by this.
        for stale in releases.in_state("offered", "approved", piece=piece.id):
            if stale.destination in (BLOG, ARCHIVE):
                releases.move(stale, "void")
        copies = [r for r in releases.in_state(*UNDER_WAY, "sent", piece=piece.id) if r.destination == ARCHIVE]
        archived = any(copy.state != "sent" or copy.post["body"] == post.body for copy in copies)
        names = [BLOG, ARCHIVE] if ARCHIVE in self.offers.outlets and not archived else [BLOG]
        return [self.offers.make(piece, name, post) for name in names]

    def check_approval(self, call: Call) -> list[Reply]:
        """For a reply that may or may not have been meant as approval."""
        moment, rest = take_moment(call.argument, datetime.now(self.zone))
        piece = find_target(self.memory, replace(call, argument=rest), [State.WAITING], guess=True, numbered=True).piece
        return [_confirmation(piece, replace(call, argument=""), moment)]

    def reject(self, call: Call) -> list[Reply]:
        piece = find_target(self.memory, call, OPEN, guess=False, numbered=True).piece
        if piece.state not in OPEN:
            return [Reply(self._refusal(piece), piece=piece.id)]
        if call.version and call.version != piece.version:
            stale = f"{piece.label} is now at version {piece.version}, so it was not rejected; here it is."
            return [Reply(stale), present(self.memory, piece)]
        if (live := self.memory.releases.on_the_blog(piece.id)) and live.is_public:
            title = self.memory.pieces.version(piece, live.version).title
            piece = self.memory.pieces.move(piece, State.PUBLISHED, version=live.version, title=title, feedback=[])
            self.channels.offer(piece, None)
            stays = f"Rejected the redraft. #{piece.id} stays as it was published."
            return [Reply(f"{stays} {still_to_approve(self.memory, piece.id)}".strip(), piece=piece.id)]
        self.memory.pieces.move(piece, State.REJECTED, feedback=[])
        withdraw_approvals(self.memory, piece.id)
        return [Reply(f"Rejected {piece.label}. `/retry #{piece.id}` brings it back.", piece=piece.id)]

    def _refusal(self, piece: Piece) -> str:
        if piece.state in (State.RELEASING, State.PUBLISHED):
            return f"{piece.label} is already approved, and goes out only once."
        if piece.state not in OPEN:
            return f"{piece.label} was {piece.state}; `/retry #{piece.id}` brings it back."
        if piece.state in WRITING or not piece.version:
            return f"{piece.label} is not ready. Approve it once you have seen the finished draft."
        if not self.memory.pieces.version(piece).body.strip():
            return f"{piece.label} has no text, so there is nothing to publish."
        if piece.feedback:
            return f"Your feedback on {piece.label} has not been applied. Say **retry**, or /cancel it and approve."
        return ""


def _confirmation(piece: Piece, call: Call, moment: datetime | None = None) -> Reply:
    when = f" on {moment:%Y-%m-%d at %H:%M}" if moment else ""
    how = (
        "A recording can be misheard, so press or type **yes**." if call.message.spoken else "Answer **yes** or **no**."
    )
    buttons = yes_and_no("Publish", f"/approve #{piece.id}.{piece.version} {call.argument}{when}", "Not yet", "/hold")
    return Reply(
        f"Publish {piece.label}{when}? {how}", "question", piece=piece.id, version=piece.version, buttons=buttons
    )
