"""Tools for the owner's Notion workspace."""

from dataclasses import dataclass

from crew.research.web import most_relevant
from crew.research.withheld import Withheld
from crew.tools import WHOLE_CHARACTERS, Arguments, Tool, Use
from crew.tools.research import Query
from integrations.comments import without_comments
from integrations.errors import InputError
from integrations.notion.workspace import Found, Notion
from memory.records import Excerpt

MAX_ROWS = 40


class Page(Arguments):
    page: str


class Rows(Arguments):
    data_source: str
    containing: str = ""


class Note(Arguments):
    title: str
    text: str
    parent: str = ""


class Addition(Page):
    text: str


@dataclass(frozen=True)
class NotionTools:
    notion: Notion
    withheld: Withheld
    is_set_up: bool
    default_parent: str

    def tools(self) -> list[Tool]:
        lacks = "" if self.is_set_up else "NOTION_TOKEN in .env"
        return [
            Tool("search_notion", "Find Notion pages and data sources by title.", Query, self.search, lacks=lacks),
            Tool("read_notion", "Read a Notion page, by id or link.", Page, self.read, lacks=lacks),
            Tool("query_notion", "List a Notion data source's rows.", Rows, self.query, lacks=lacks),
            Tool("create_notion_note", "Create a Notion page.", Note, self.create, True, lacks=lacks),
            Tool("append_to_notion", "Add text to a Notion page.", Addition, self.append, True, lacks=lacks),
        ]

    def search(self, use: Use, arguments: Query) -> str:
        return use.has_read(self._open(self.notion.search(arguments.query)))

    def read(self, use: Use, arguments: Page) -> str:
        page, place = self.notion.read_with_place(arguments.page)
        page = self.withheld.screened(f"notion/{place}", page)
        texts = most_relevant(page.text, use.message.text, WHOLE_CHARACTERS)
        return use.has_read([Excerpt("note", text, page.title, f"notion/{place}") for text in texts], page.text)

    def query(self, use: Use, arguments: Rows) -> str:
        rows = self._open(self.notion.rows(arguments.data_source, use.warnings))
        rows = [row for row in rows if arguments.containing.lower() in row.text.lower()]
        count = f"{len(rows)} rows" + (f", of which the first {MAX_ROWS}" if len(rows) > MAX_ROWS else "")
        return use.has_read([Excerpt("note", count, "Notion", "notion"), *rows[:MAX_ROWS]]) if rows else ""

    def create(self, use: Use, arguments: Note) -> str:
        if not (parent := arguments.parent or self.default_parent):
            raise InputError("Say which Notion page it goes under, or set notion_parent in masthead.yaml.")
        return f"Created “{arguments.title}” in Notion: {self.notion.create(parent, arguments.title, arguments.text)}"

    def append(self, use: Use, arguments: Addition) -> str:
        self.notion.append(arguments.page, arguments.text)
        return "Added to the Notion page."

    def _open(self, pages: list[Found]) -> list[Excerpt]:
        return [
            Excerpt("note", self.withheld.visible(without_comments(page.line)), "Notion", f"notion/{page.place}")
            for page in pages
            if not self.withheld.hides(f"notion/{page.place}", page.fields)
        ]
