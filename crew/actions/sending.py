"""Looking after sends: a post's details, uncertain ones, drafts in the CMS, and unpublishing."""

import time
from dataclasses import asdict, replace
from datetime import datetime
from typing import ClassVar

from crew.actions.action import PUBLISHERS, WRITERS, Action, Call, Command, Effect, Listed, Result
from crew.actions.desk import Desk
from crew.actions.targets import CHANGEABLE, PieceAction, editable
from crew.editorial.old_posts import with_edits_from_the_blog
from crew.editorial.presentation import present
from crew.publishing.approval import off_the_schedule, withdraw_approvals
from crew.publishing.channels import DECLINED
from crew.publishing.offers import ask_about
from crew.publishing.releaser import settle_piece
from crew.publishing.rendering import as_slug, slug_of
from crew.publishing.reports import label
from crew.text.times import spoken
from integrations.errors import InputError
from integrations.publishers.interface import Post, Receipt
from memory import Memory
from memory.messages import Reply, yes_and_no
from memory.records import State
from memory.releases import BLOG, UNDER_WAY, Release, ReleaseState
from memory.work import Wish

UNSETTLED: tuple[ReleaseState, ...] = ("uncertain", "handed", "reserved", "approved")
MOST_SENT = 10
HOW_TO_SETTLE = "`/arrived N`, `/resend N` or `/skip N` settles one."
HOW_TO_MOVE = "“Move it to …” or “unschedule” changes a time."

TAKE_OFF = "Take {} off the blog?"
PUT_AS_A_DRAFT = "Put {} on the blog as a draft, hidden from readers?"


class SetPostDetails(PieceAction):
    """Set a draft's slug, tags or categories. A list replaces all that it has."""

    name = tool = "set_post_details"
    effect, duties, in_recipes, states = Effect.UNDOABLE, WRITERS, True, CHANGEABLE
    slow = True
    commands = (
        Command("tags", "set a draft's tags, as in /tags bread, baking", ("none{tags=}", "{tags}")),
        Command("category", "file a draft under a category, or several", ("{categories}",)),
        Command("slug", "set the last part of a draft's address", ("{slug}",)),
    )
    menu = "gives a draft's tags or its slug"
    asks = {"tags": "the tags, or []", "slug": "the slug if they give one, or empty"}

    slug: str | None = None
    tags: Listed[str] | None = None
    categories: Listed[str] = []

    def run(self, desk: Desk, call: Call) -> Result:
        desk.library.sync_posts()
        piece = with_edits_from_the_blog(editable(self.target(desk.memory, call).piece), desk.offers)
        slug = as_slug(self.slug or "") or piece.slug
        categories = desk.posts.as_the_sites_categories(self.categories) or piece.categories
        tags = piece.tags if self.tags is None else desk.posts.as_the_site_has_them(self.tags, piece.tags)
        if slug != piece.slug and desk.memory.releases.on_the_blog(piece.id):
            raise InputError(
                f"{piece.label} keeps its address, since links to it would break; only your blog itself can move it."
            )
        desk.memory.pieces.annotate(piece, slug=slug, tags=tags, categories=categories)
        shown = slug_of(replace(piece, slug=slug), piece.title)
        address = f"the slug `{shown}` and " if self.slug else ""
        is_only_filed = categories != piece.categories and not self.slug and tags == piece.tags
        has = "another category" if is_only_filed else f"{address}the tags: {', '.join(tags) or 'none'}"
        done = f"#{piece.id} has {has}."
        if (known := desk.posts.tags()) and (new := [tag for tag in tags if tag not in (*known, *piece.tags)]):
            done += f" No post has these yet: {', '.join(new)}."
        if piece.tags and tags != piece.tags:
            done += f" It had: {', '.join(piece.tags)}."
        if self.categories:
            done += f" It is now filed under {', '.join(categories)}, and nothing else."
        if piece.categories and categories != piece.categories:
            done += f" It was under: {', '.join(piece.categories)}."
        if piece.state != State.PUBLISHED or (tags, categories) == (piece.tags, piece.categories):
            return [Reply(done, piece=piece.id)]
        if call.recipe:
            return [Reply(f"{done} The post gets them with its next update.", piece=piece.id)]
        piece = desk.assignments.set_going(piece, State.WAITING, call.message)
        was_shown = desk.memory.conversation.was_shown(piece.id, piece.version, call.message.sent_at)
        draft = [] if was_shown else [present(desk.memory, piece)]
        return [Reply(done, piece=piece.id), *draft, desk.approvals.question(piece, Wish())]


class SetChannelText(PieceAction):
    """Set the text of a piece's post for one channel. Use only what the article says, and no link."""

    name, effect, duties = "set_channel_text", Effect.UNDOABLE, PUBLISHERS
    states = (State.WAITING, State.RELEASING, State.PUBLISHED)
    commands = (
        Command("channel", "set a channel's text yourself, as in /channel mastodon: …", ("{channel:network}: {text}",)),
    )

    channel: str
    text: str

    def run(self, desk: Desk, call: Call) -> Result:
        piece, name = self.target(desk.memory, call).piece, self.channel.lower()
        approved = [r for r in desk.memory.releases.in_state("approved", piece=piece.id) if r.destination == name]
        findings = desk.channels.rewrite(piece, name, self.text, is_the_owners=bool(call.owners_own(self.text)))
        quoted = self.text.replace("\n", "\n> ")
        told = [f"This is now the post for {name}:", f"> {quoted}"]
        told += [f"It departs from the article: {finding.reason}." for finding in findings]
        if not approved:
            return [Reply("\n\n".join([*told, f"It goes out once you say **approve {name}**."]), piece=piece.id)]
        is_for_later = approved[0].due_at > time.time()
        when = datetime.fromtimestamp(approved[0].due_at, desk.zone).isoformat() if is_for_later else ""
        told.append("Your approval was for the old text, so this needs a new one.")
        return [Reply("\n\n".join(told), piece=piece.id), desk.approvals.question(piece, Wish(when, [name]))]


class ListSends(Action):
    """List what is scheduled, uncertain or waiting to be pasted, and what has gone out lately, to any channel."""

    name, effect, duties = "list_sends", Effect.LOOKS, PUBLISHERS
    commands = (Command("sends", "what is scheduled, uncertain or waiting to be pasted"),)
    menu = "asks what is scheduled to go out"

    def run(self, desk: Desk, call: Call) -> Result:
        lines, hints = [], set()
        for release in sorted(desk.memory.releases.in_state(*UNSETTLED), key=lambda r: r.state != "uncertain"):
            due = f", for {_due(release, desk)}" if release.due_at > time.time() else ""
            lines.append(f"- {label(desk.memory, release)} is {release.state}{due} (send {release.id})")
            hints.add(HOW_TO_MOVE if release.state == "approved" else HOW_TO_SETTLE)
        for release in (release for release in desk.memory.releases.stuck() if release.state == "failed"):
            lines.append(f"- {label(desk.memory, release)} failed, and has not gone out (send {release.id})")
            hints.add("Approve it again." if release.is_the_piece else HOW_TO_SETTLE)
        waiting = "\n".join([*lines, "", " ".join(sorted(hints))]) if lines else "Nothing is waiting to go out."
        sent = [_how_it_went(release, desk) for release in desk.memory.releases.last_sent(MOST_SENT)]
        return "\n".join([waiting, "", "The last to go out:", "", *sent]) if sent else waiting


class Unpublish(PieceAction):
    """Ask the owner to confirm taking a published post off the blog."""

    name, tool, effect, duties, states = "unpublish", "change_post", Effect.PROPOSES, PUBLISHERS, (State.PUBLISHED,)
    commands = (Command("unpublish", "take a post off the blog", ("[{piece}]",)),)
    menu = "wants a published post taken down"
    slow = True

    def run(self, desk: Desk, call: Call) -> Result:
        known = self.target(desk.memory, call).piece
        piece = with_edits_from_the_blog(known, desk.offers)
        held = desk.memory.releases.on_the_blog(piece.id)
        if not held or not held.is_public:
            raise InputError(f"{piece.label} is not on the blog.")
        if held.place != desk.offers.place_of(BLOG):
            raise InputError(f"{piece.label} is at {held.address}, which is not your blog now; take it down there.")
        release = desk.offers.make(piece, BLOG, replace(Post(**held.post), public=False))
        pieces = desk.memory.pieces
        others = pieces.in_state(*CHANGEABLE, State.RELEASING) if held.address.startswith("http") else []
        linking = [other.label for other in others if other.version and held.address in pieces.version(other).body]
        dead_links = f" The link to it in {' and '.join(linking)} would then lead nowhere." if linking else ""
        edited = "".join(f" {remark}" for remark in piece.remarks if piece.version != known.version)
        update = " The update that is scheduled would be called off." * (piece.state == State.RELEASING)
        return [ask_about(release, f"{TAKE_OFF.format(piece.label)}{update}{dead_links}{edited}")]


class SaveAsBlogDraft(PieceAction):
    """Ask the owner to confirm putting a draft on the blog as a draft there, hidden from readers."""

    name, tool = "save_as_blog_draft", "change_post"
    effect, duties, states = Effect.PROPOSES, PUBLISHERS, (State.WAITING,)
    commands = (Command("cms_draft", forms=("[{piece}]",)),)

    def run(self, desk: Desk, call: Call) -> Result:
        piece = self.target(desk.memory, call).piece
        held = desk.memory.releases.on_the_blog(piece.id)
        if piece.state != State.WAITING or piece.channel or (held and held.is_public):
            raise InputError(f"{piece.label} is not an unpublished, waiting draft.")
        release = desk.offers.make(piece, BLOG, replace(desk.offers.article(piece, desk.now()), public=False))
        return [ask_about(release, PUT_AS_A_DRAFT.format(piece.label))]


class OnSend(Action):
    send: int | None = None

    # Those that it can be about.
    send_states: ClassVar[tuple[ReleaseState, ...]]

    def release(self, memory: Memory) -> Release:
        # Without a number, only something that is waiting for the owner's word.
        states = (
            self.send_states if self.send else [state for state in self.send_states if state in ("uncertain", "handed")]
        )
        found = [release for release in memory.releases.in_state(*states) if self.send in (None, release.id)]
        if len(found) > 1:
            raise InputError("Say which send, by its number in /sends.")
        if not found:
            raise InputError("That is settled already; /sends shows what is not.")
        return found[0]

    def still_applies(self, memory: Memory) -> bool:
        return any(release.id == self.send for release in memory.releases.in_state(*self.send_states))

    def ask(self, release: Release, question: str) -> list[Reply]:
        buttons = yes_and_no("Yes", self.order(send=release.id), "No")
        return [Reply(f"{question} Press or type **yes** or **no**.", "question", buttons=buttons)]


class ReleaseOffer(OnSend):
    """The owner's yes to one offer that is not an article's publication."""

    name, effect, send_states = "release", Effect.IRREVERSIBLE, ("offered",)

    def confirmation(self, desk: Desk, call: Call) -> list[Reply]:
        release = self.release(desk.memory)
        what = label(desk.memory, release)
        if release.destination != BLOG:
            return self.ask(release, f"Send {what}?")
        held = desk.memory.releases.on_the_blog(release.piece)
        return self.ask(release, (TAKE_OFF if held and held.is_public else PUT_AS_A_DRAFT).format(what))

    def run(self, desk: Desk, call: Call) -> Result:
        release = self.release(desk.memory)
        if release.piece and release.destination == BLOG:
            piece = off_the_schedule(desk.memory.pieces[release.piece], desk.memory)
            if piece.state not in (State.WAITING, State.PUBLISHED):
                raise InputError(f"{piece.label} is {piece.standing}, so the blog is as it was. Ask again after that.")
            desk.memory.pieces.move(piece, State.RELEASING)
            withdraw_approvals(desk.memory, piece.id)
        desk.offers.approve(release, call.message.id, time.time())
        return []


class SkipSend(OnSend):
    """Leave one send out, such as a piece's post for one channel."""

    name, effect, duties = "skip_send", Effect.STOPS, PUBLISHERS
    send_states = ("offered", "approved", "uncertain", "handed", "failed")
    commands = (Command("skip", forms=("[{send}]",)),)

    def run(self, desk: Desk, call: Call) -> Result:
        release = self.release(desk.memory)
        desk.memory.releases.move(release, "void", memo=release.memo | {DECLINED: True})
        if release.state not in ("offered", "failed"):
            settle_piece(desk.memory, release)
        is_left_out = release.follows_the_article or release.state != "offered"
        return f"{label(desk.memory, release)} is left out." if is_left_out else "Left as it is."


class MarkArrived(OnSend):
    """The owner says that an uncertain send arrived, or that they have pasted a post."""

    name, effect, duties, send_states = "mark_arrived", Effect.IRREVERSIBLE, PUBLISHERS, ("uncertain", "handed")
    commands = (Command("arrived", forms=("[{send}]",)),)

    def confirmation(self, desk: Desk, call: Call) -> list[Reply] | None:
        release = self.release(desk.memory)
        question = f"Look for {label(desk.memory, release)} on the blog, and publish it if it is not there?"
        return self.ask(release, question) if _is_on_our_blog(release, desk) else None

    def run(self, desk: Desk, call: Call) -> Result:
        release = self.release(desk.memory)
        if _is_on_our_blog(release, desk):
            # A blog finds the post by its marker, and updates and channels need the address that it then gives.
            return _send_again(release, desk, call)
        desk.memory.releases.move(release, "sent", receipt=asdict(Receipt("confirmed by you")), sent_at=time.time())
        settle_piece(desk.memory, release)
        return f"Marked {label(desk.memory, release)} as sent."


class Resend(OnSend):
    """Ask the owner to confirm sending a failed or uncertain send again."""

    name, effect, duties, send_states = "resend", Effect.IRREVERSIBLE, PUBLISHERS, ("uncertain", "failed")
    commands = (Command("resend", forms=("[{send}]",)),)

    def confirmation(self, desk: Desk, call: Call) -> list[Reply]:
        release = self.release(desk.memory)
        return self.ask(release, f"Send {label(desk.memory, release)} again?")

    def run(self, desk: Desk, call: Call) -> Result:
        release = self.release(desk.memory)
        others = desk.memory.releases.in_state(*UNDER_WAY, "sent", piece=release.piece) if release.piece else []
        same = (other for other in others if (other.destination, other.part) == (release.destination, release.part))
        has_a_later_one = any(other.id > release.id for other in same)
        if has_a_later_one or (release.is_the_piece and release.state == "failed"):
            raise InputError("That send has been overtaken; approve the draft again instead.")
        return _send_again(release, desk, call)


def _how_it_went(release: Release, desk: Desk) -> str:
    where = " on the blog" * (release.destination == BLOG)
    deed = f"went out{where}" if release.is_public else f"was hidden{where}"
    when = spoken(datetime.fromtimestamp(release.sent_at or 0, desk.zone))
    return f"- {label(desk.memory, release)} {deed}: {when}"


def _is_on_our_blog(release: Release, desk: Desk) -> bool:
    return release.destination == BLOG and release.place == desk.offers.place_of(BLOG)


def _send_again(release: Release, desk: Desk, call: Call) -> Result:
    desk.offers.approve(release, call.message.id, max(time.time(), release.due_at))
    if release.due_at <= time.time():
        return []
    return f"{label(desk.memory, release)} keeps its time, {_due(release, desk)}."


def _due(release: Release, desk: Desk) -> str:
    return spoken(datetime.fromtimestamp(release.due_at, desk.zone))


ACTIONS: list[type[Action]] = [
    SetPostDetails,
    SetChannelText,
    ListSends,
    Unpublish,
    SaveAsBlogDraft,
    ReleaseOffer,
    SkipSend,
    MarkArrived,
    Resend,
]
