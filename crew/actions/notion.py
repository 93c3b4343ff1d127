"""The owner's Notion workspace."""

from crew.actions.action import WHOLE_CHARACTERS, Action, Call, Effect, Result
from crew.actions.desk import Desk
from crew.actions.research import MAX_HITS, Lookup
from crew.research.web import most_relevant
from integrations.comments import without_comments
from integrations.errors import InputError
from integrations.notion.workspace import Found
from memory.records import Excerpt

MAX_ROWS = 40


class SearchNotion(Lookup):
    """Find Notion pages and data sources, by their titles and their text."""

    name = tool = "search_notion"

    query: str

    def run(self, desk: Desk, call: Call) -> Result:
        by_title = _open(desk.notion.search(self.query), desk)
        # Notion's own search reads only titles. The hourly refresh may not have run yet.
        if not by_title:
            call.seen.warnings += desk.library.refresh(["notion"])
        by_text = [] if by_title else desk.library.search(self.query, MAX_HITS, sources=["notion"])
        return call.seen.add([*by_title, *(hit.excerpt() for hit in by_text)])


class ReadNotion(Lookup):
    """Read a Notion page, by id or link."""

    name = tool = "read_notion"

    page: str

    def run(self, desk: Desk, call: Call) -> Result:
        page, place = desk.notion.read_with_place(self.page)
        page = desk.library.withheld.screened(f"notion/{place}", page)
        texts = most_relevant(page.text, call.message.text, WHOLE_CHARACTERS)
        return call.seen.add([Excerpt("note", text, page.title, f"notion/{place}") for text in texts], page.text)


class QueryNotion(Lookup):
    """List a Notion data source's rows."""

    name = tool = "query_notion"

    data_source: str
    containing: str = ""

    def run(self, desk: Desk, call: Call) -> Result:
        rows = _open(desk.notion.rows(self.data_source, call.seen.warnings), desk)
        rows = [row for row in rows if self.containing.lower() in row.text.lower()]
        count = f"{len(rows)} rows" + (f", of which the first {MAX_ROWS}" if len(rows) > MAX_ROWS else "")
        return call.seen.add([Excerpt("note", count, "Notion", "notion"), *rows[:MAX_ROWS]]) if rows else ""


class CreateNotionNote(Action):
    """Create a Notion page."""

    name = tool = "create_notion_note"
    effect, in_recipes, slow = Effect.UNDOABLE, True, True

    title: str
    text: str
    parent: str = ""

    def run(self, desk: Desk, call: Call) -> Result:
        if not (parent := self.parent or desk.notion_parent):
            raise InputError("Say which Notion page it goes under, or set notion_parent in masthead.yaml.")
        return f"Created “{self.title}” in Notion: {desk.notion.create(parent, self.title, self.text)}"


class AppendToNotion(Action):
    """Add text to a Notion page."""

    name = tool = "append_to_notion"
    effect, in_recipes, slow = Effect.UNDOABLE, True, True

    page: str
    text: str

    def run(self, desk: Desk, call: Call) -> Result:
        desk.notion.append(self.page, self.text)
        return "Added to the Notion page."


def _open(pages: list[Found], desk: Desk) -> list[Excerpt]:
    withheld = desk.library.withheld
    return [
        Excerpt("note", withheld.visible(without_comments(page.line)), "Notion", f"notion/{page.place}")
        for page in pages
        if not withheld.hides(f"notion/{page.place}", page.fields)
    ]


ACTIONS: list[type[Action]] = [SearchNotion, ReadNotion, QueryNotion, CreateNotionNote, AppendToNotion]
