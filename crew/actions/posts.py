"""Everything that the owner has published, with Masthead or before it: finding, listing and updating it."""

from dataclasses import replace

from pydantic import Field

from crew.actions.action import PUBLISHERS, WRITERS, Action, Ask, Call, Command, Effect, Hidden, Misread, Result
from crew.actions.desk import Desk
from crew.actions.targets import PieceNumber, numbered_piece
from crew.editorial.old_posts import as_on_the_blog, piece_for
from crew.editorial.presentation import for_a_model, present
from crew.text.language import coverage, plural, quote_from, shorten
from integrations.errors import InputError
from memory.index import Entry
from memory.messages import Button, Reply
from memory.records import Excerpt, State

MOST_LISTED = 40
MOST_FOUND = 8
MOST_CHOICES = 5
READERS = (*PUBLISHERS, "research")


class SearchPosts(Action):
    """Search every post on the owner's blog by subject, the old ones too."""

    name, effect, duties, slow = "search_posts", Effect.LOOKS, READERS, True
    commands = (Command("written", "find your posts on a subject, as in /written sourdough", ("[about] {query}",)),)
    menu = "asks whether they have already blogged about a subject"
    asks = {"query": "the subject, in a few words"}

    query: str

    def run(self, desk: Desk, call: Call) -> Result:
        call.seen.warnings += desk.library.refresh()
        if not (found := desk.posts.about(self.query, MOST_FOUND)):
            return f"None of your {plural(len(desk.posts.everything()), 'post')} is about that."
        call.seen.add([_as_source(post, f"{_line(post)} {text}") for post, text in found])
        lines = [f"- {_line(post)}\n  “{shorten(text, 400 if call.job else 160)}”" for post, text in found]
        return "\n".join(["The posts that come nearest:", "", *lines])


class ListPosts(Action):
    """List the posts on the blog, newest first, with their dates, tags and addresses."""

    name = tool = "list_posts"
    effect, duties, in_recipes, slow = Effect.LOOKS, READERS, True, True
    commands = (Command("posts", "list your posts, or those of a year or a tag", ("{year}", "[{tag}]")),)
    menu = "asks what has been published, in all or in a year or under a tag"
    asks = {"tag": "the tag if they name one, or empty", "year": "the year if they name one, or 0"}

    tag: str = Field("", description="A tag or a category.")
    since: str = Field("", description="A year, month or day, such as 2031-03.")
    until: str = Field("", description="The same, and included.")
    year: Hidden[int] = 0

    def put_right(self, said: str) -> Action:
        is_a_year = len(str(self.year)) == len("2031") and str(self.year) in said
        return ListPosts(tag=quote_from(said, self.tag), year=self.year if is_a_year else 0)

    def run(self, desk: Desk, call: Call) -> Result:
        failures = desk.library.sync_posts()
        since, until = (str(self.year), str(self.year)) if self.year else (self.since, self.until)
        posts = [post for post in desk.posts.everything() if since <= post.date and post.date[: len(until)] <= until]
        if self.tag:
            categories = desk.posts.categories()
            [tag] = desk.posts.as_the_site_has_them([self.tag], categories)
            if tag in (known := [*categories, *desk.posts.tags()]):
                posts = [post for post in posts if tag.casefold() in map(str.casefold, (*post.tags, *post.categories))]
            elif not (posts := [post for post in posts if coverage(tag, post.title) == 1]):
                in_use = ", ".join(known[:MOST_LISTED]) or "none"
                which = "No post of that time" if since or until else "No published post"
                return f"{which} has “{tag}” in its title, or as a tag or category. In use: {in_use}."
        lines = [f"- {_line(post, desk)}" for post in posts[:MOST_LISTED]]
        call.seen.listed += [_as_source(post, "") for post in posts[:MOST_LISTED]]
        if posts[MOST_LISTED:]:
            lines.append(f"- and {len(posts) - MOST_LISTED:,} earlier ones, which a year or a tag narrows down")
        return "\n".join([*failures, f"{len(posts):,} published, newest first:", *lines])


class OpenPost(Action):
    """Make a post on the blog a piece, so that the owner's change to it can then be made with the usual tools.
    It also takes up an edit that was made on the blog itself."""

    name, effect, duties, slow = "open_post", Effect.LOOKS, WRITERS, True
    commands = (Command("update", "open any post on the blog, by its title or address, to change it", ("[{post}]",)),)
    menu = "wants an old post from their blog's archive updated or corrected"
    asks = {"post": "the few words that name the post"}

    post: str = Field("", description="Its address, its title, or else its subject.")
    piece: PieceNumber | None = Field(None, description="In place of `post`, if it is a piece already.")

    def run(self, desk: Desk, call: Call) -> Result:
        last_send = desk.memory.releases.newest()
        if self.piece:
            piece = as_on_the_blog(numbered_piece(desk.memory, self.piece), desk.offers)
        else:
            entry = post_meant(self, self.post, desk, call)
            piece = piece_for(entry, desk.offers, call.message, desk.roster.current().holder("write").name)
        if not piece.version:
            raise InputError(f"{piece.label} has no draft yet.")
        if _goes_on_by_itself(desk, call):
            held = desk.memory.releases.on_the_blog(piece.id)
            if held and held.id > last_send and piece.version > 1:
                # An edit on the blog has made a new version.
                call.to_show.append(piece.id)
            version = desk.screening.cleaned(piece, desk.memory.pieces.version(piece))
            call.seen.notes_behind += desk.memory.pieces.notes_of(piece)
            return for_a_model(desk.memory, piece, version, with_sources=False)
        question = f"What should change in {piece.label}? The post stays as it is until you approve the new version."
        asked = [Reply(question, "question", piece=piece.id)] if piece.state == State.PUBLISHED else []
        return [present(desk.memory, piece), *asked]


def post_meant(action: Action, words: str, desk: Desk, call: Call) -> Entry:
    """If several fit, the owner is asked, and the action is taken again with its `post` set to their choice."""
    if not words.strip():
        raise InputError("Say which post, by its title or address.")
    desk.library.sync_posts()
    found = desk.posts.meant_by(words, MOST_CHOICES)
    if not found:
        raise InputError(f"I find no post like “{words}”; /posts lists them.")
    if len(found) == 1:
        return found[0]
    if _goes_on_by_itself(desk, call):
        several = "; ".join(f"{post.full_place} is {_line(post)}" for post in found)
        raise Misread(f"Several posts may fit: {several}. Give the one that is meant, or ask the owner.")
    numbered = list(enumerate(found, 1))
    buttons = [
        Button(post.title, action.order(post=post.full_place), [str(n), post.title.lower()]) for n, post in numbered
    ]
    lines = [f"{n}. {_line(post)}" for n, post in numbered]
    raise Ask(Reply("\n".join(["Which post? Answer with its number.", "", *lines]), "question", buttons=buttons))


def _goes_on_by_itself(desk: Desk, call: Call) -> bool:
    """A large model still has the rest of the request in hand."""
    return bool(call.job and desk.staff.profile(call.job).calls_tools)


def _line(post: Entry, desk: Desk | None = None) -> str:
    """With `desk`, a piece that has no web address is given by its file."""
    is_a_piece = post.source == "published"
    held = desk.memory.releases.on_the_blog(int(post.place)) if desk and is_a_piece else None
    address = post.address or (held.address if held else "")
    name = f"#{post.place} “{post.title}”" if is_a_piece else f"“{post.title}”"
    tags = f" ({', '.join(post.tags)})" if post.tags else ""
    tags += f" in {', '.join(post.categories)}" if post.categories else ""
    return f"{name}, {post.date or 'undated'}{tags}" + (f": {address}" if address else "")


def _as_source(post: Entry, text: str) -> Excerpt:
    source = Excerpt("note", text, post.title, post.full_place)
    return replace(source, kind="post", place=post.address) if post.address else source


ACTIONS: list[type[Action]] = [SearchPosts, ListPosts, OpenPost]
