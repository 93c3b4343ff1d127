"""The owner's own changes to a draft, which need no writer."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import dropwhile
from typing import ClassVar

from pydantic import Field

from crew.actions.action import WRITERS, Action, Call, Command, Effect, Hidden, Misread, Result
from crew.actions.desk import Desk
from crew.actions.posts import post_meant
from crew.actions.revising import Revise, queue_feedback
from crew.actions.situation import Situation
from crew.actions.submitting import resubmitted
from crew.actions.targets import PieceAction, PieceNumber, editable, numbered_version
from crew.checking.sentences import plain
from crew.editorial.draft import Draft
from crew.editorial.edits import take_edit
from crew.editorial.hand_edits import KNOWN_NAMES, corrector, heard_for, replace_text, still_the_owners
from crew.editorial.presentation import present
from crew.publishing.pictures import as_alt, with_photos
from crew.text.language import word_count, words
from integrations.documents import from_markdown
from integrations.errors import InputError
from memory.messages import ASSISTANT, Reply
from memory.records import OPEN, WRITING, Excerpt, Piece, State, Version
from memory.work import Feedback

DRAFTED = (State.WAITING, State.REVISING, State.PAUSED, State.PUBLISHED)
MOST_KNOWN_NAMES = 30
BARE_REQUEST = 7
SAME_WORD = 0.8


class HandEdit(PieceAction):
    effect = Effect.UNDOABLE
    # The claim model reads what has changed.
    slow = True
    duties: ClassVar[tuple[str, ...]] = WRITERS
    states: ClassVar[tuple[State, ...]] = DRAFTED

    def draft(self, desk: Desk, call: Call) -> tuple[Piece, Version]:
        target = self.target(desk.memory, call)
        piece = editable(target.piece)
        if piece.state in WRITING or not piece.version:
            raise InputError(
                f"{piece.label} is still being written; send that again once it is shown, or /cancel first."
            )
        if self.version not in (None, piece.version):
            now = f"{piece.label} is now at version {piece.version}"
            raise InputError(f"Not saved: you edited version {self.version}, and {now}.")
        # An earlier edit for the same message has made a newer version than the one replied to.
        number = piece.version if piece.cause == call.message.id else target.version or piece.version
        return piece, numbered_version(desk.memory, piece, number)


class UseEditedFile(HandEdit):
    """Take the attached file as the new text of a draft, of which it is an edited copy."""

    name = "use_edited_file"
    commands = (Command("edit", "edit a draft by hand, or take an attached file as its new text", ("[{piece}]",)),)
    menu = "attached their edited copy of a draft"

    @classmethod
    def is_possible(cls, situation: Situation) -> bool:
        return bool(situation.message.attached) and super().is_possible(situation)

    def run(self, desk: Desk, call: Call) -> Result:
        piece, version = self.draft(desk, call)
        article = from_markdown(call.message.attached, "")
        if call.message.attached.strip() and not article.text.strip():
            raise InputError("That has a title and no text, so nothing was saved.")
        if not article.text.strip():
            raise InputError(
                "Attach the edited text as a Markdown file; in the terminal chat, /edit opens your editor."
            )
        if article.meta and version.origin == "submitted":
            return resubmitted(piece, desk, call.message)
        return _save(Draft(article.title or version.title, article.text), piece, version, desk, call)


class EditPart(HandEdit):
    """The title, or some lines of the text, as the owner has retyped them on a piece's page."""

    name = "edit_part"
    duties = ()

    title: str | None = Field(None, max_length=300)
    # From the first, counted from 0, up to the last.
    lines: tuple[int, int] = (0, 0)
    text: str = ""

    def run(self, desk: Desk, call: Call) -> Result:
        piece, version = self.draft(desk, call)
        title = version.title if self.title is None else " ".join(self.title.split())
        lines, (first, last) = plain(version.body).split("\n"), self.lines
        typed = self.text.rstrip().split("\n") if self.text.strip() else []
        after = lines[last:] if typed or first == last else list(dropwhile(lambda line: not line, lines[last:]))
        body = "\n".join([*lines[:first], *typed, *after]).strip("\n")
        if not (title and body):
            raise InputError(f"That would leave no {'text' if title else 'title'}, so nothing was saved.")
        return _save(Draft(title, body), piece, version, desk, call)


class ReplaceText(HandEdit):
    """Replace exact words in a draft with words that the owner gave, or mend one word's spelling. For any other
    wording, use revise."""

    name = "replace_text"
    commands = (
        Command("replace", 'as in: replace "this" with "that"', ('"{old:quoted}" (with|by|to) "{new:quoted}"',)),
    )

    old: str
    new: str
    corrects: bool = Field(False, description="True if the owner says that the fact itself was wrong, and this is it.")

    def run(self, desk: Desk, call: Call) -> Result:
        are_theirs = set(words(self.new)) <= {*words(self.old), *words(call.message.text)}
        respells = (self.old + self.new).isalpha() and get_close_matches(self.new, [self.old], cutoff=SAME_WORD)
        if not (are_theirs or respells or call.owners_own(self.new)):
            raise Misread("`new` must be quoted from the owner's message; use revise instead.")
        target = self.target(desk.memory, call)
        if target.piece.version and self._is_only_in_the_front_matter(desk.memory.pieces.version(target.piece)):
            return self._in_the_front_matter(desk, call)
        if call.agent and editable(target.piece).version:
            version = numbered_version(desk.memory, target.piece, target.version or target.piece.version)
            # So that words which are not there are refused now.
            replace_text(Draft.of(version), self.old, self.new)
            # The message may ask for more, and all of it makes one version.
            feedback = Feedback(
                "replace", self.new, old=self.old, corrects=self.corrects, by_assistant=call.message.chat == ASSISTANT
            )
            doing = f"Replacing “{self.old}” with “{self.new}” in" if self.new else f"Taking “{self.old}” out of"
            return queue_feedback(feedback, target, f"{doing} {target.piece.label}.", desk, call)
        piece, version = self.draft(desk, call)
        return _save(replace_text(Draft.of(version), self.old, self.new), piece, version, desk, call)

    def _is_only_in_the_front_matter(self, version: Version) -> bool:
        text = "\n".join([version.title, version.body, version.description])
        return bool(self.old.strip()) and self.old in version.front_matter and self.old not in text

    def _in_the_front_matter(self, desk: Desk, call: Call) -> list[Reply]:
        piece, version = self.draft(desk, call)
        lines = version.front_matter.split("\n")
        header = "\n".join(line.replace(self.old, self.new) for line in lines if self.new or line != self.old)
        if header == version.front_matter or not from_markdown(f"{header}\nText", "its front matter").meta:
            raise InputError("That would break the front matter. Change one line of it, or submit the file again.")
        return offer_edit(replace(version, front_matter=header), piece, version, desk, call)


class TakeOtherTitle(HandEdit):
    name = "take_other_title"
    duties = ()

    number: int

    def run(self, desk: Desk, call: Call) -> Result:
        piece, version = self.draft(desk, call)
        titles = [version.title, *version.other_titles]
        if not 1 <= self.number <= len(titles):
            raise InputError(f"Choose a title from 1 to {len(titles)}.")
        return _save(Draft(titles[self.number - 1], plain(version.body)), piece, version, desk, call)


class UsePhoto(HandEdit):
    """Make the attached photo a draft's image, or with `in_the_text` add it to the body. Further photos go in
    the body."""

    name, duties = "use_photo", (*WRITERS, "design")
    menu = "attached a photo for a draft"
    asks = {
        "alt": "what the photo shows, copied, or empty",
        "in_the_text": "true only if it is to go inside the article",
    }

    alt: str = Field("", description="What the owner says that it shows, quoted.")
    in_the_text: bool = False

    @classmethod
    def is_possible(cls, situation: Situation) -> bool:
        return bool(situation.message.photos) and super().is_possible(situation)

    def run(self, desk: Desk, call: Call) -> Result:
        if not (photos := call.message.photos):
            raise InputError("Attach the photo, as a JPEG, PNG, WebP or GIF file.")
        piece, version = self.draft(desk, call)
        alt = as_alt(call.owners_own(self.alt)) or version.title
        if not self.in_the_text:
            version, photos = replace(version, image=photos[0], image_alt=alt), photos[1:]
        if not photos:
            return offer_edit(version, piece, numbered_version(desk.memory, piece, version.number), desk, call)
        body = with_photos(plain(version.body), photos, alt, desk.vetting.style().closing_text)
        return _save(Draft(version.title, body), piece, version, desk, call)


class SetDescription(HandEdit):
    """Set the description that search results and link previews show."""

    name = "set_description"
    commands = (Command("describe", "set a draft's description yourself", ('["]{text}["]',)),)
    menu = "gives a draft's description"
    asks = {"text": "the description, copied"}

    text: str = Field(min_length=1)

    def run(self, desk: Desk, call: Call) -> Result:
        target, own = self.target(desk.memory, call), call.owners_own(self.text)
        if own and call.agent and call.message.chat != ASSISTANT:
            # The message may ask for more, and all of it makes one version.
            doing = f"Setting the description of {target.piece.label}."
            return queue_feedback(Feedback("description", own), target, doing, desk, call)
        piece, version = self.draft(desk, call)
        if version.origin == "submitted" and own:
            return offer_edit(replace(version, description=own), piece, version, desk, call)
        draft = replace(Draft.of(version), summary=own or self.text)
        if own:
            piece = replace(piece, brief=replace(piece.brief, requests=[*piece.brief.requests, own]))
            desk.memory.pieces.annotate(piece, brief=piece.brief)
            return _save(replace(draft, body=plain(draft.body)), piece, version, desk, call)
        checked = desk.vetting.checked(piece, draft, desk.memory.pieces.excerpts(piece), version.origin, base=version)
        if not self.text.startswith(checked.description):
            raise Misread("That description says something that the sources do not; keep to the article's words.")
        return offer_edit(replace(version, description=self.text), piece, version, desk, call)


class LinkToPost(HandEdit):
    """End a draft with a link to one of the owner's posts."""

    name = "link_to_post"
    menu = "wants the draft to link to an earlier post of theirs"
    asks = {"post": "the few words that name the earlier post"}

    post: str = Field("", description="Its address, its title, or else its subject.")
    # A published piece, by its number.
    linked: Hidden[PieceNumber | None] = None

    def run(self, desk: Desk, call: Call) -> Result:
        target = self.target(desk.memory, call)
        again = self.model_copy(update={"piece": target.piece.id})
        desk.library.sync_posts()
        posts = (
            desk.posts.named(f"published/{self.linked}") if self.linked else [post_meant(again, self.post, desk, call)]
        )
        if not posts or not posts[0].address:
            raise InputError("That piece has no web address to link to; publish it with blog_url set.")
        feedback = Feedback("append", f"See also: [{posts[0].title}]({posts[0].address})")
        return queue_feedback(feedback, target, f"Linking {target.piece.label} to “{posts[0].title}”.", desk, call)


class GoBack(HandEdit):
    """Make an earlier version of a draft the current one. Without `number`, the one before."""

    name = "go_back"
    commands = (Command("back", "return to an earlier version, as in /back 1", ("[[to] [version] {number}]",)),)
    menu = "wants an earlier version of a draft back"
    asks = {"number": "the version's number, 1 for the first, or 0 for the one before"}

    number: int = 0

    @classmethod
    def candidates(cls, situation: Situation) -> list[Piece]:
        return [piece for piece in situation.pieces if piece.version > 1 and piece.state in DRAFTED]

    def put_right(self, said: str) -> Action:
        """In a longer message, a number that is not called a version counts something else."""
        is_a_versions = self.number < 2 or "vers" in said.lower() or word_count(said) <= BARE_REQUEST
        return self if is_a_versions else GoBack(piece=self.piece)

    def run(self, desk: Desk, call: Call) -> Result:
        piece, _ = self.draft(desk, call)
        # The one that it was made from, which is not the one before it if that was thrown out.
        current = desk.memory.pieces.version(piece)
        if not self.number and current.number == 1:
            raise InputError(f"{piece.label} has no earlier version, so nothing was changed.")
        earlier = numbered_version(desk.memory, piece, self.number or current.parent or piece.version - 1)
        # Going back past a change that changed nothing is what was meant.
        while not self.number and earlier.parent and earlier.digest == current.digest:
            earlier = numbered_version(desk.memory, piece, earlier.parent)
        piece = desk.assignments.set_going(
            piece, State.WAITING, call.message, version=earlier.number, title=earlier.title, feedback=[]
        )
        desk.channels.offer(piece, None)
        back = Reply(f"{piece.label} is back at version {earlier.number}.", "notice", piece.writer, piece.id)
        # Screening shows what is left, if that version drew on a note that is withheld now.
        return [] if desk.screening.screen(piece) else [back, present(desk.memory, piece, current)]


class CorrectTranscript(HandEdit):
    """A name or word in a recording was misheard. Corrects the transcript and the draft."""

    name, states = "correct_transcript", OPEN
    menu = "says that a name or word was misheard"
    asks = {"meant": "what they really said, copied", "heard": "the wrong word if they give it, or empty"}

    meant: str
    heard: str = ""

    def put_right(self, said: str) -> Action:
        """If it could not tell which word is meant, the writer is better at that."""
        return self if word_count(self.meant) < word_count(said) else Revise(piece=self.piece, feedback=said)

    def run(self, desk: Desk, call: Call) -> Result:
        pieces, store = desk.memory.pieces, desk.memory.store
        piece = editable(self.target(desk.memory, call).piece)
        if not (meant := call.owners_own(self.meant)):
            raise Misread("`meant` must be quoted from the owner's message.")
        heard = heard_for(meant, self.heard, piece.said)
        correct = corrector(meant, heard)
        store.keep(KNOWN_NAMES, list(dict.fromkeys([meant, *store.kept(KNOWN_NAMES, [])]))[:MOST_KNOWN_NAMES])
        pieces.annotate(piece, said=correct(piece.said))
        reply = Reply(
            f"Corrected “{'”, “'.join(heard)}” to “{meant}” in the transcript.", "notice", piece.writer, piece.id
        )
        if not piece.version:
            desk.assignments.set_going(piece, State.BRIEFING, call.message)
            return [reply]
        piece, version = self.draft(desk, call)
        pieces.save_excerpts(piece, [replace(e, text=correct(e.text)) for e in pieces.excerpts(piece) if e.is_owners])
        desk.memory.conversation.post(call.message.chat, replace(reply, cause=call.message.id))
        return _save(Draft(correct(version.title), correct(plain(version.body))), piece, version, desk, call)


def _save(edited: Draft, piece: Piece, base: Version, desk: Desk, call: Call) -> list[Reply]:
    excerpts, number = desk.memory.pieces.excerpts(piece), desk.memory.pieces.next_excerpt_number(piece)
    old = Draft.of(base)
    new = replace(old, title=edited.title, body=edited.body, summary=edited.summary or old.summary)
    new = replace(new, other_titles=edited.other_titles or old.other_titles)
    if (new.title, plain(new.body).strip(), new.summary) == (old.title, plain(old.body).strip(), old.summary):
        return [Reply(f"That is version {base.number} as it stands, so there is no new one.", "notice", piece=piece.id)]
    draft, added = take_edit(old, new, excerpts, base.findings, number)
    if base.origin == "submitted":
        version = still_the_owners(base, edited)
    else:
        version = desk.vetting.checked(piece, draft, excerpts + added, "edited by hand", base=base)
    return offer_edit(version, piece, base, desk, call, added)


def offer_edit(
    version: Version, piece: Piece, base: Version, desk: Desk, call: Call, added: Sequence[Excerpt] = ()
) -> list[Reply]:
    with desk.memory.store.transaction():
        piece = desk.assignments.set_going(piece, State.WAITING, call.message, feedback=[])
        desk.versions.offer(piece, version, base, added)
    return []


ACTIONS: list[type[Action]] = [
    UseEditedFile,
    EditPart,
    ReplaceText,
    TakeOtherTitle,
    UsePhoto,
    SetDescription,
    LinkToPost,
    GoBack,
    CorrectTranscript,
]
