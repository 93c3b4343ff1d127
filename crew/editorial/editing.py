"""Commands with which the owner changes a draft by hand."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from text_to_num import alpha2digit

from crew.checking.sentences import plain
from crew.commands import Call, Command
from crew.editorial.draft import Draft
from crew.editorial.hand_edits import carry_citations, misheard, replace_text
from crew.editorial.phrases import PAIR
from crew.editorial.presentation import present
from crew.editorial.targets import editable, find_target, numbered_version
from crew.editorial.versions import Versions
from crew.language import plural, words
from crew.publishing.pictures import IN_THE_TEXT
from crew.routing.intent import is_feedback
from integrations.documents import from_markdown
from integrations.errors import InputError
from memory import Memory
from memory.messages import Reply
from memory.records import CORRECTION, OPEN, WRITING, Excerpt, Piece, State, Version

KNOWN_NAMES = "known names"
SAME_ARTICLE = 0.6


@dataclass(frozen=True)
class Editing:
    memory: Memory
    versions: Versions

    def commands(self) -> list[Command]:
        return [
            Command("edit", "edit a draft by hand, or take an attached file as its new text", self.edit),
            Command("replace", 'as in: replace "this" with "that"', self.replace),
            Command("back", "return to an earlier version, as in /back 1", self.back),
            Command("title", "", self.title, re.compile(r"(?:use |take )?(?:title|headline) (\d)")),
            Command("link", "", self.link, re.compile(r"link to #?(\d{1,9})")),
            Command("photo", "", self.photo),
            Command(
                "describe",
                "set a draft's description yourself",
                self.describe,
                re.compile(r"(?i)(?:set|change) the description to:? (.+)"),
            ),
            Command("said", "", self.said),
            Command("confirm", "", self.confirm),
        ]

    def draft_edited_in(self, text: str) -> Piece | None:
        """The waiting draft of which `text` is an edited copy."""
        for piece in reversed(self.memory.pieces.in_state(State.WAITING)):
            if re.match(rf"# +{re.escape(piece.title)}\n", text):
                return piece
            draft, note = (
                difflib.SequenceMatcher(None, words(other), words(text)).ratio()
                for other in (plain(self.memory.pieces.version(piece).body), piece.said)
            )
            # A draft can stay so close to its transcript that the transcript looks like an edit of it.
            if draft > max(note, SAME_ARTICLE):
                return piece
        return None

    def edit(self, call: Call) -> list[Reply]:
        piece, version = self._draft(call)
        if call.version not in (None, piece.version):
            raise InputError(
                f"Not saved: you edited version {call.version}, and {piece.label} is now at version {piece.version}."
            )
        article = from_markdown(call.message.attached, "")
        if not article.text.strip():
            raise InputError(
                "Attach the edited text as a Markdown file; in the terminal chat, /edit opens your editor."
            )
        feedback = [{"text": call.argument, "version": None}] if is_feedback(call.argument) else []
        return self._save(call, piece, version, Draft(article.title or version.title, article.text), feedback)

    def replace(self, call: Call) -> list[Reply]:
        pairs = re.findall(PAIR, call.argument)
        if not pairs:
            raise InputError('Put both parts in quotes, as in: replace "this" with "that".')
        piece, version = self._draft(call)
        draft = Draft(version.title, version.body)
        for old, new in pairs:
            draft = replace_text(draft, old[1:-1], new[1:-1])
        return self._save(call, piece, version, draft)

    def title(self, call: Call) -> list[Reply]:
        piece, version = self._draft(call)
        titles = [version.title, *version.other_titles]
        if call.argument not in map(str, range(1, len(titles) + 1)):
            raise InputError(f"Choose a title from 1 to {len(titles)}.")
        return self._save(call, piece, version, Draft(titles[int(call.argument) - 1], plain(version.body)))

    def photo(self, call: Call) -> list[Reply]:
        """Its caption is the alt text, unless it only says what to do with the photo."""
        if not call.message.photo:
            raise InputError("Attach the photo, as a JPEG, PNG, WebP or GIF file.")
        piece, version = self._draft(call)
        alt = (
            re.sub(r"(?i)^(use|add|put|make|set|here)\b[^:]*(:|$)|[\[\]]", "", " ".join(call.argument.split())).strip()
            or version.title
        )
        if IN_THE_TEXT.search(call.argument):
            body = f"{plain(version.body)}\n\n![{alt}](image:{call.message.photo})"
            return self._save(call, piece, version, Draft(version.title, body))
        return self._offer(call, piece, replace(version, image=call.message.photo, image_alt=alt), version)

    def describe(self, call: Call) -> list[Reply]:
        piece, version = self._draft(call)
        text = call.argument.strip('"“” ')
        added = [Excerpt("owner", text, CORRECTION, number=self.memory.pieces.next_excerpt_number(piece))]
        return self._offer(call, piece, replace(version, description=text), version, added)

    def link(self, call: Call) -> list[Reply]:
        piece, version = self._draft(call)
        earlier = self.memory.pieces.find(int(call.argument)) if call.argument.isdecimal() else None
        release = self.memory.releases.on_the_blog(earlier.id) if earlier else None
        if not earlier or not release or not release.is_public or not release.address.startswith("http"):
            raise InputError("That piece has no web address to link to; publish it with blog_url set.")
        body = f"{plain(version.body)}\n\nSee also: [{earlier.title}]({release.address})"
        return self._save(call, piece, version, Draft(version.title, body))

    def back(self, call: Call) -> list[Reply]:
        piece, current = self._draft(replace(call, version=None))
        asked = re.search(r"\d{1,9}", call.argument)
        earlier = numbered_version(self.memory, piece, int(asked[0]) if asked else current.number - 1)
        piece = self.memory.pieces.move(piece, State.WAITING, version=earlier.number, title=earlier.title)
        self.versions.channels.offer(piece, None)
        return [present(self.memory, piece)]

    def said(self, call: Call) -> list[Reply]:
        """Corrects a misheard name in the transcript and the draft, and keeps it as a hint for next time."""
        piece = editable(find_target(self.memory, call, OPEN, guess=True).piece)
        name, _, wrong = (part.strip(' ,"“”') for part in call.argument.partition(" not "))
        heard = (
            [wrong]
            if wrong and alpha2digit(wrong.lower(), "en") in alpha2digit(piece.said.lower(), "en")
            else misheard(name, piece.said)
        )
        if not heard:
            raise InputError(f"Nothing in the transcript sounds like “{name}”; say “I said {name}, not …”.")
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, heard))})(?!\w)", re.I)

        def correct(text: str) -> str:
            text = pattern.sub(lambda _: name, text)
            # A number that was heard as a word may have been written in digits.
            figures = [alpha2digit(part, "en", 0) for part in (wrong, name)]
            return re.sub(rf"\b{figures[0]}\b", figures[1], text) if all(map(str.isdecimal, figures)) else text

        self.memory.store.keep(KNOWN_NAMES, list(dict.fromkeys([name, *self.memory.store.kept(KNOWN_NAMES, [])]))[:30])
        self.memory.pieces.annotate(piece, said=correct(piece.said))
        reply = Reply(f"Corrected “{'”, “'.join(heard)}” to “{name}” in the transcript.", piece=piece.id)
        if not piece.version:
            self.memory.pieces.move(piece, State.BRIEFING, paused_in="", chat=call.message.chat, cause=call.message.id)
            return [reply]
        piece, version = self._draft(replace(call, piece=piece.id))
        owners = [replace(e, text=correct(e.text)) for e in self.memory.pieces.excerpts(piece) if e.is_owners]
        self.memory.pieces.save_excerpts(piece, owners)
        self.memory.conversation.post(call.message.chat, replace(reply, agent=piece.writer, cause=call.message.id))
        return self._save(call, piece, version, Draft(correct(version.title), correct(plain(version.body))))

    def confirm(self, call: Call) -> list[Reply]:
        piece, version = self._draft(call)
        numbered = {number: f for number, f in enumerate(version.findings, 1) if f.sentence}
        chosen = [int(number) for number in re.findall(r"\d{1,9}", call.argument)]
        if not chosen and (call.argument == "all" or len(numbered) == 1):
            chosen = list(numbered)
        if not numbered:
            return [Reply(f"{piece.label} has no open finding. Reply **approve** to publish it.", piece=piece.id)]
        if not chosen or not set(chosen) <= set(numbered):
            raise InputError(f"Which one? Say “{min(numbered)} is right” with the finding's number, or “all correct”.")
        first = self.memory.pieces.next_excerpt_number(piece)
        settled = [Excerpt("confirmed", numbered[n].sentence, number=first + i) for i, n in enumerate(chosen)]
        self.memory.pieces.save_excerpts(piece, settled)
        return [
            Reply(f"Settled {plural(len(settled), 'sentence')} on your word.", piece=piece.id),
            present(self.memory, piece),
        ]

    def _draft(self, call: Call) -> tuple[Piece, Version]:
        target = find_target(self.memory, call, (State.WAITING, State.REVISING, State.PAUSED), guess=True)
        piece = editable(target.piece)
        if piece.state in WRITING or not piece.version:
            raise InputError(
                f"{piece.label} is still being written; send that again once it is shown, or /cancel first."
            )
        return piece, numbered_version(self.memory, piece, target.version or piece.version)

    def _save(
        self, call: Call, piece: Piece, base: Version, edited: Draft, feedback: Sequence[object] = ()
    ) -> list[Reply]:
        excerpts, number = self.memory.pieces.excerpts(piece), self.memory.pieces.next_excerpt_number(piece)
        draft, own_words = carry_citations(Draft(base.title, base.body), edited, number)
        added = [Excerpt("owner", own_words, CORRECTION, number=number)] if own_words else []
        if base.origin == "submitted":
            # Still nothing but the owner's words.
            theirs = base.description != Draft(base.title, base.body).opening
            version = replace(
                base,
                title=edited.title,
                body=edited.body,
                description=base.description if theirs else edited.opening,
            )
        else:
            version = self.versions.checked(
                piece, replace(Draft.of(base), title=draft.title, body=draft.body), excerpts + added, "edited by hand"
            )
        return self._offer(call, piece, version, base, added, feedback)

    def _offer(
        self,
        call: Call,
        piece: Piece,
        version: Version,
        base: Version,
        added: Sequence[Excerpt] = (),
        feedback: Sequence[object] = (),
    ) -> list[Reply]:
        piece = self.memory.pieces.move(
            piece, State.WAITING, chat=call.message.chat, cause=call.message.id, feedback=feedback, paused_in=""
        )
        self.versions.offer(piece, version, base, added)
        return []
