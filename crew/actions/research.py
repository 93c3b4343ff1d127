"""Reading the owner's material and the web."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from crew.actions.action import WHOLE_CHARACTERS, Action, Call, Effect, Misread, Result
from crew.actions.desk import Desk
from crew.actions.situation import Situation
from crew.editorial.amendments import amended
from crew.editorial.research import Findings
from crew.research.own_sources import POSTS
from crew.research.web import most_relevant, page_excerpts
from crew.research.withheld import NOTES
from crew.text.language import content_roots, links, plural, quote_from, root, shorten, words
from integrations.errors import InputError, ServiceError
from memory.records import Excerpt

MAX_HITS = 8
MOST_LISTED = 40
PAGE_CHARACTERS = 4000
OPENING_CHARACTERS = 240


class Lookup(Action):
    """A tool that finds material. It is granted by its name alone."""

    effect, in_recipes, slow, reads = Effect.LOOKS, True, True, True


class SearchNotes(Lookup):
    """Search the owner's notes, files, chats and posts. It does not translate: put the key words in English and in
    every other language that the owner uses, all in one query."""

    name = tool = "search_notes"
    menu = "asks about their own notes"
    asks = {"query": "a few words to search for"}

    query: str
    source: Literal["notes", "notion", "nextcloud", "conversation", "published"] | None = None
    since: Annotated[date, BeforeValidator(lambda given: str(given)[:10])] | None = None

    def run(self, desk: Desk, call: Call) -> Result:
        call.seen.warnings += desk.library.refresh()
        sources: Sequence[str] = POSTS if self.source == "published" else [self.source] if self.source else []
        if call.job and call.job.stage != "chat" and not call.recipe:
            # A chat holds asides, so the work on a piece does not search it.
            sources = [name for name in sources or desk.library.sources if name != "conversation"] or list(NOTES)
        hits = desk.library.search(self.query, MAX_HITS, sources=sources, since=str(self.since or ""))
        return call.seen.add(_as_corrected([hit.excerpt() for hit in hits], desk, call))


class ListNotes(Action):
    """List the owner's notes, newest first: those changed in the last `days` or `since` a time, or with a tag."""

    name, tool, effect, slow = "list_notes", "search_notes", Effect.LOOKS, True
    in_recipes = True
    menu = "asks which notes they added lately, or which have a tag"
    asks = {"days": "how many days back, or 0", "tag": "the tag if they name one, or empty"}

    days: int = Field(0, ge=0, le=100_000)
    since: datetime | None = None
    tag: str = ""

    def put_right(self, said: str) -> Action:
        return ListNotes(days=self.days, tag=quote_from(said, self.tag))

    def run(self, desk: Desk, call: Call) -> Result:
        call.seen.warnings += desk.library.refresh()
        start = self.since or (desk.now() - timedelta(days=self.days) if self.days else None)
        since = f"{start:%Y-%m-%d}" if start else ""
        tag = self.tag.lstrip("#").casefold()
        notes = [note for note in desk.library.entries(NOTES) if note.changed >= since]
        notes = [
            note
            for note in notes
            if not tag or any(tag in own.casefold().split("/") or tag == own.casefold() for own in note.tags)
        ]
        shown = sorted(notes, key=lambda note: note.changed, reverse=True)[:MOST_LISTED]
        lines = [f"- {note.changed}: {desk.library.withheld.visible(note.title)} ({note.full_place})" for note in shown]
        if call.job and desk.staff.profile(call.job).calls_tools:
            texts = [Excerpt("note", desk.library.text_of(note), place=note.full_place) for note in shown]
            texts = amended(Findings(texts), desk.memory.store).excerpts
            lines = [f"{line}: {shorten(e.text, OPENING_CHARACTERS)}" for line, e in zip(lines, texts, strict=True)]
        call.seen.listed += [Excerpt("note", "", note.title, note.full_place) for note in shown]
        call.seen.notes_behind += [note.full_place for note in shown]
        count = plural(len(notes), "note") + (f" added or changed since {since}" if since else "")
        call.seen.private += [count, *lines]
        if call.recipe and not notes:
            return ""
        return "\n".join([f"{count}{', the latest first:' if notes else '.'}", *lines])


class ReadNote(Lookup):
    """Read one of the owner's notes whole, by the place that list_notes gave."""

    name, tool, menu = "read_note", "search_notes", ""

    place: str

    def run(self, desk: Desk, call: Call) -> Result:
        call.seen.warnings += desk.library.refresh()
        note = next((note for note in desk.library.entries(NOTES) if self.place in (note.full_place, note.title)), None)
        if note is None:
            raise Misread("There is no such note; list_notes and search_notes have the names.")
        title, text = desk.library.withheld.visible(note.title), desk.library.text_of(note)
        [whole] = _as_corrected([Excerpt("note", text, title, note.full_place)], desk, call)
        parts = most_relevant(whole.text, call.message.text, WHOLE_CHARACTERS)
        return call.seen.add([replace(whole, text=part) for part in parts], whole.text)


class Recall(Lookup):
    """Search what the owner said in earlier chats."""

    name = tool = "recall"
    menu = ""

    query: str

    def run(self, desk: Desk, call: Call) -> Result:
        call.seen.warnings += desk.library.refresh(["conversation"])
        hits = desk.library.search(self.query, MAX_HITS, sources=["conversation"])
        return call.seen.add([hit.excerpt() for hit in hits])


class SearchWeb(Lookup):
    """Search the web. Not for a question about the owner's own material."""

    name = tool = "search_web"
    menu = "asks a general knowledge question"
    asks = {"query": "a few words to search for"}

    query: str

    def run(self, desk: Desk, call: Call) -> Result:
        if not desk.web.engine:
            raise InputError("search_web needs web_search turned on.")
        seen = call.seen
        # A query leaves the machine, so a word that only private text has supplied is taken out of it.
        public = " ".join([seen.owners_words, *(f"{e.title} {e.text}" for e in seen.read if e.is_public)])
        private = " ".join([*seen.private, *(f"{e.title} {e.text}" for e in seen.read if not e.is_public)])
        secret = content_roots(private) - content_roots(public)
        query = " ".join(part for part in self.query.split() if not secret & set(map(root, words(part))))
        if not content_roots(query):
            raise InputError(
                "That search would have sent words from your private notes to the web, so I did not make it."
            )
        failures: list[str] = []
        results = desk.web.search([query], failures)
        if failures:
            raise ServiceError(failures[0])
        return seen.add([Excerpt("web", result.snippet, result.title, result.url) for result in results])


class ReadPage(Lookup):
    """Read a link that the owner sent or a search found."""

    name = tool = "read_page"
    menu = "asks what a link says"
    asks = {"url": "the link, copied"}

    url: str

    @classmethod
    def is_possible(cls, situation: Situation) -> bool:
        return bool(links(situation.message.text))

    def run(self, desk: Desk, call: Call) -> Result:
        # An address of the model's own making could carry private text out in its query.
        pages = " ".join(f"{excerpt.place} {excerpt.text}" for excerpt in call.seen.read if excerpt.is_public)
        if self.url not in links(f"{call.seen.owners_words} {call.message.forwarded} {pages}"):
            raise InputError(
                "I read only links that you sent or that a search found; send the link with your question."
            )
        url = self.url if "://" in self.url else f"https://{self.url}"
        return call.seen.add(page_excerpts(url, desk.web.read(url), call.message.text, PAGE_CHARACTERS))


def _as_corrected(excerpts: list[Excerpt], desk: Desk, call: Call) -> list[Excerpt]:
    found = amended(Findings(excerpts), desk.memory.store)
    call.seen.warnings += found.remarks
    return found.excerpts


ACTIONS: list[type[Action]] = [SearchNotes, ListNotes, ReadNote, Recall, SearchWeb, ReadPage]
