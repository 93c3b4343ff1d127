"""A finished article of the owner's, which goes to approval as it is, and only once."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from crew.actions.action import WRITERS, Action, Call, Command, Effect, Hidden, Result
from crew.actions.desk import Desk
from crew.actions.forms import set_up_channel
from crew.actions.situation import Situation
from crew.actions.targets import editable, numbered_piece
from crew.checking.sentences import plain
from crew.editorial.draft import Draft
from crew.editorial.own_draft import notes_to_self, own_words, placeholders
from crew.editorial.presentation import present
from crew.text.language import listed, words
from integrations import front_matter
from integrations.documents import from_markdown
from integrations.errors import InputError
from integrations.sites.pages import DESCRIPTION_KEYS
from memory import Memory
from memory.messages import Message, Reply, button
from memory.records import SET_ASIDE, Finding, Piece, State, Version
from memory.releases import BLOG

# The share of their runs of three words that two texts must have in common.
SAME_ARTICLE = 0.6
# Two short texts may be alike by chance.
FEWEST_RUNS = 20
COVER = re.compile(r"image:(photo-\w+\.(?:jpg|png|webp|gif))")
MARKED_AS_A_DRAFT = "its front matter marks it as a draft"


@dataclass(frozen=True)
class Article:
    version: Version
    slug: str
    tags: list[str]
    notes: list[str]
    # Empty for the blog.
    channel: str


class Submit(Action):
    """Send the attached, finished article to approval exactly as it is."""

    name, effect, duties = "submit", Effect.UNDOABLE, WRITERS
    commands = (Command("submit", "send an attached, finished article to approval as it is", ("[{file_name}]",)),)
    menu = "attached a finished article to publish unchanged"

    file_name: Hidden[str] = ""
    channel: str = Field("", description="If it is for one channel alone and not for the blog, such as newsletter.")

    @classmethod
    def is_possible(cls, situation: Situation) -> bool:
        return bool(situation.message.attached)

    def run(self, desk: Desk, call: Call) -> Result:
        channel = set_up_channel(self.channel, desk) if self.channel.lower() not in ("", BLOG) else ""
        article = _read(call.message, self.file_name, channel)
        earlier = _earlier(article, desk.memory)
        if earlier is None:
            return _offer(article, None, desk, call.message)
        if _is_unchanged(article, earlier, desk.memory):
            return _again(earlier, desk.memory)
        this: dict[str, Any] = {"message": call.message.id, "file_name": self.file_name, "channel": channel}
        buttons = [
            button(f"Update #{earlier.id}", "resubmit", "update", "update it", "yes", piece=earlier.id, **this),
            button("New piece", "resubmit", "new", "new piece", "a new piece", **this),
        ]
        question = f"That looks like {earlier.label} again, with changes. **Update** it, or make a **new** piece?"
        return [Reply(question, "question", piece=earlier.id, buttons=buttons)]


class Resubmit(Action):
    name, effect = "resubmit", Effect.UNDOABLE

    message: int
    file_name: str = ""
    channel: str = ""
    piece: int | None = None

    def run(self, desk: Desk, call: Call) -> Result:
        memory = desk.memory
        article = _read(memory.conversation.message(self.message) or call.message, self.file_name, self.channel)
        # A button can be pressed twice.
        if (same := _earlier(article, memory)) and _is_unchanged(article, same, memory):
            return _again(same, memory)
        piece = numbered_piece(memory, self.piece) if self.piece else None
        if piece and piece.state not in SET_ASIDE:
            editable(piece)
        return _offer(article, piece, desk, call.message)


def resubmitted(piece: Piece, desk: Desk, message: Message) -> list[Reply]:
    """The attached file is the piece's new text, with its front matter."""
    return _offer(_read(message, f"{piece.title}.md", piece.channel), piece, desk, message)


def _read(message: Message, name: str, channel: str) -> Article:
    document = from_markdown(message.attached, name or "Untitled")
    if not document.text.strip():
        raise InputError("There is no article to submit; attach a Markdown file with some text in it.")
    meta, header = document.meta, front_matter.split(message.attached)[0] if document.meta else ""
    own_description = next(filter(None, map(meta.get, DESCRIPTION_KEYS)), "")
    description = str(own_description or Draft(document.title, document.text).opening)
    cover = next(iter(COVER.findall(header)), "")
    is_a_draft = str(meta.get("draft")).lower() == "true" or str(meta.get("published")).lower() == "false"
    version = Version(
        document.title,
        document.text,
        description,
        image=cover,
        image_alt=document.title if cover else "",
        findings=[
            *[Finding("problem", "", MARKED_AS_A_DRAFT)] * is_a_draft,
            *placeholders(document.text),
            *notes_to_self(document.text),
        ],
        origin="submitted",
        front_matter=header,
    )
    tags = listed(meta.get("tags") or meta.get("tag"))
    return Article(version, str(meta.get("slug") or ""), tags, list(message.notes), channel)


def _earlier(article: Article, memory: Memory) -> Piece | None:
    """The piece with the same text, else the newest with the same title or slug, or mostly the same words."""
    version, runs = article.version, _runs(article.version.body)
    alike = memory.pieces.resembling(version.title, article.slug, version.body)
    candidates = [(piece, body) for piece, body in alike if piece.channel == article.channel]
    for piece, _ in candidates:
        if piece.title == version.title and _is_unchanged(article, piece, memory):
            return piece
    for piece, body in candidates:
        same_name = piece.title.casefold() == version.title.casefold() or (piece.slug and piece.slug == article.slug)
        theirs = _runs(body) if len(runs) >= FEWEST_RUNS else set()
        same_words = body == version.body or len(runs & theirs) > SAME_ARTICLE * max(len(runs), len(theirs))
        if (same_name or same_words) and (piece.state not in SET_ASIDE or memory.releases.on_the_blog(piece.id)):
            return piece
    return None


def _runs(text: str) -> set[tuple[str, ...]]:
    found = words(text.casefold())
    return set(zip(found, found[1:], found[2:], strict=False))


def _is_unchanged(article: Article, piece: Piece, memory: Memory) -> bool:
    new, old = article.version, memory.pieces.version(piece)
    same_details = article.tags in ([], piece.tags) and article.slug in ("", piece.slug)
    # A version of the first release has no front matter, whatever its file had.
    same_details &= old.front_matter in ("", new.front_matter)
    return same_details and (new.title, new.body, new.description) == (old.title, plain(old.body), old.description)


def _again(piece: Piece, memory: Memory) -> list[Reply]:
    again = f"That is {piece.label} again"
    if piece.state in (State.PUBLISHED, State.RELEASING):
        where = "is published" if piece.state == State.PUBLISHED else "is approved and on its way"
        how = "To update it, change the file and submit it again."
        return [Reply(f"{again}, which {where}, so nothing more goes out. {how}", piece=piece.id)]
    if piece.state in SET_ASIDE:
        piece = memory.pieces.move(piece, State.WAITING)
    return [Reply(f"{again}, unchanged.", "notice", piece=piece.id), present(memory, piece)]


def _offer(article: Article, piece: Piece | None, desk: Desk, message: Message) -> list[Reply]:
    pieces, version = desk.memory.pieces, article.version
    since = pieces.version(piece) if piece else None
    if piece:
        # A post keeps its address.
        slug = piece.slug if desk.memory.releases.on_the_blog(piece.id) else article.slug or piece.slug
        piece = desk.assignments.set_going(
            piece, State.WAITING, message, slug=slug, tags=article.tags or piece.tags, feedback=[]
        )
    else:
        origin = {
            "chat": message.chat,
            "cause": message.id or None,
            "writer": desk.roster.current().holder("write").name,
        }
        details = {"title": version.title, "slug": article.slug, "tags": article.tags, "channel": article.channel}
        piece = pieces.create(state=State.WAITING, said="", forwarded="", **origin, **details)
    pieces.annotate(piece, notes=article.notes)
    desk.versions.offer(piece, version, since, own_words(version, pieces.next_excerpt_number(piece)))
    return (
        [_is_it_ready(pieces[piece.id])] if any(found.reason == MARKED_AS_A_DRAFT for found in version.problems) else []
    )


def _is_it_ready(piece: Piece) -> Reply:
    this: dict[str, Any] = {"piece": piece.id, "version": piece.version}
    buttons = [
        button("Publish it", "approve", "approve anyway", anyway=True, **this),
        button("Keep it hidden", "save_as_blog_draft", "hidden", "keep it hidden", **this),
    ]
    question = (
        f"The front matter of {piece.label} marks it as a draft. **Approve anyway** publishes it without that mark, "
        "and **hidden** puts it on the blog as a draft."
    )
    return Reply(question, "question", piece=piece.id, version=piece.version, buttons=buttons)


ACTIONS: list[type[Action]] = [Submit, Resubmit]
