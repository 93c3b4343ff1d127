"""A finished article of the owner's, which goes to approval as it is, and only once."""

from dataclasses import dataclass

from crew.checking.sentences import plain
from crew.commands import Call, Command
from crew.editorial.draft import Draft
from crew.editorial.presentation import present
from crew.editorial.targets import editable, numbered_piece
from crew.editorial.versions import Versions
from crew.language import words
from crew.roster import RosterFile
from integrations.documents import from_markdown
from integrations.errors import InputError
from memory import Memory
from memory.messages import Button, Message, Reply
from memory.records import Excerpt, Piece, State, Version

# The share of their runs of three words that two texts must have in common.
SAME_ARTICLE = 0.6
# Two short texts may be alike by chance.
FEWEST_RUNS = 20
SET_ASIDE = (State.REJECTED, State.CANCELLED)


@dataclass(frozen=True)
class Article:
    version: Version
    slug: str
    tags: list[str]


@dataclass(frozen=True)
class Submissions:
    memory: Memory
    roster: RosterFile
    versions: Versions

    def commands(self) -> list[Command]:
        return [
            Command("submit", "send an attached, finished article to approval as it is", self.submit),
            Command("resubmit", "", self.resubmit),
        ]

    def submit(self, call: Call) -> list[Reply]:
        article = _read(call.message, call.argument)
        earlier = self._earlier(article)
        if earlier is None:
            return self._offer(article, None, call.message)
        if self._is_unchanged(article, earlier):
            return self._again(earlier)
        this = f"{call.message.id} {call.argument}"
        buttons = [
            Button(f"Update #{earlier.id}", f"/resubmit #{earlier.id} -- {this}", ["update", "update it", "yes"]),
            Button("New piece", f"/resubmit -- {this}", ["new", "new piece", "a new piece"]),
        ]
        question = f"That looks like {earlier.label} again, with changes. **Update** it, or make a **new** piece?"
        return [Reply(question, "question", piece=earlier.id, buttons=buttons)]

    def resubmit(self, call: Call) -> list[Reply]:
        """The answer to that question."""
        message_id, _, name = call.argument.partition(" ")
        submitted = self.memory.conversation.message(int(message_id)) if message_id.isdecimal() else None
        article = _read(submitted or call.message, name)
        # A button can be pressed twice.
        if (same := self._earlier(article)) and self._is_unchanged(article, same):
            return self._again(same)
        piece = numbered_piece(self.memory, call.piece) if call.piece else None
        if piece and piece.state not in SET_ASIDE:
            editable(piece)
        return self._offer(article, piece, call.message)

    def _earlier(self, article: Article) -> Piece | None:
        """The piece with the same text, else the newest with the same title or slug, or mostly the same words."""
        version, runs = article.version, _runs(article.version.body)
        candidates = self.memory.pieces.resembling(version.title, article.slug, version.body)
        for piece, _ in candidates:
            if piece.title == version.title and self._is_unchanged(article, piece):
                return piece
        for piece, body in candidates:
            same_name = piece.title.casefold() == version.title.casefold() or (
                piece.slug and piece.slug == article.slug
            )
            theirs = _runs(body) if len(runs) >= FEWEST_RUNS else set()
            same_words = body == version.body or len(runs & theirs) > SAME_ARTICLE * max(len(runs), len(theirs))
            if (same_name or same_words) and (
                piece.state not in SET_ASIDE or self.memory.releases.on_the_blog(piece.id)
            ):
                return piece
        return None

    def _is_unchanged(self, article: Article, piece: Piece) -> bool:
        new, old = article.version, self.memory.pieces.version(piece)
        same_details = article.tags in ([], piece.tags) and article.slug in ("", piece.slug)
        return same_details and (new.title, new.body, new.description) == (old.title, plain(old.body), old.description)

    def _again(self, piece: Piece) -> list[Reply]:
        again = f"That is {piece.label} again"
        if piece.state in (State.PUBLISHED, State.RELEASING):
            where = "is published" if piece.state == State.PUBLISHED else "is approved and on its way"
            how = "To update it, change the file and submit it again."
            return [Reply(f"{again}, which {where}, so nothing more goes out. {how}", piece=piece.id)]
        if piece.state in SET_ASIDE:
            piece = self.memory.pieces.move(piece, State.WAITING)
        return [Reply(f"{again}, unchanged.", "notice", piece=piece.id), present(self.memory, piece)]

    def _offer(self, article: Article, piece: Piece | None, message: Message) -> list[Reply]:
        pieces, version = self.memory.pieces, article.version
        origin = {"chat": message.chat, "cause": message.id or None}
        if piece:
            since = pieces.version(piece)
            # A post keeps its address.
            slug = piece.slug if self.memory.releases.on_the_blog(piece.id) else article.slug or piece.slug
            details = {"slug": slug, "tags": article.tags or piece.tags, "feedback": [], "paused_in": ""}
            piece = pieces.move(piece, State.WAITING, **origin, **details)
        else:
            since, writer = None, self.roster.current().holder("write").name
            details = {"slug": article.slug, "tags": article.tags, "said": "", "forwarded": ""}
            piece = pieces.create(state=State.WAITING, writer=writer, title=version.title, **origin, **details)
        text = f"{version.title}\n\n{version.description}\n\n{version.body}"
        self.versions.offer(piece, version, since, [Excerpt("owner", text, number=pieces.next_excerpt_number(piece))])
        return []


def _read(message: Message, name: str) -> Article:
    document = from_markdown(message.attached, name or "Untitled")
    if not document.text.strip():
        raise InputError("There is no article to submit; attach a Markdown file with some text in it.")
    tags = document.meta.get("tags") or []
    tags = [str(tag).strip() for tag in (tags if isinstance(tags, list) else str(tags).split(","))]
    description = str(document.meta.get("description") or Draft(document.title, document.text).opening)
    version = Version(document.title, document.text, description, origin="submitted")
    return Article(version, str(document.meta.get("slug") or ""), tags)


def _runs(text: str) -> set[tuple[str, ...]]:
    found = words(text.casefold())
    return set(zip(found, found[1:], found[2:], strict=False))
