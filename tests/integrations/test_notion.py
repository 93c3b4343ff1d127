import pytest

from integrations.errors import ServiceError
from integrations.notion.workspace import Notion
from tests.fakes.models import calls, calls_all
from tests.fakes.notion import TOKEN, error, rich


def test_a_long_nested_page_is_read_whole_through_rate_limits(notion):
    page = notion.add_page(
        "Long", *(f"Line {n}." for n in range(1000)), Status={"type": "select", "select": {"name": "Open"}}
    )
    toggle = notion.add_block(page, "toggle", rich_text=rich("More"))
    table = notion.add_block(toggle, "table")
    notion.add_block(table, "table_row", cells=[rich("Fig"), rich("2")])
    notion.failures = [
        None,
        error(429, "rate_limited", **{"Retry-After": 0}),
        error(529, "overloaded", **{"Retry-After": 0}),
    ]
    text = Notion(TOKEN, notion.url).read(f"https://www.notion.so/Long-{page}").text
    assert text.startswith("Status: Open\n\nLine 0.") and text.endswith("Line 999.\n\nMore\n\n| Fig | 2 |")


def test_a_bad_token_is_named(notion):
    with pytest.raises(ServiceError, match="NOTION_TOKEN"):
        Notion("wrong", notion.url).listing()


def test_the_refresh_reads_only_what_changed_and_a_partial_listing_drops_nothing(owner, notion):
    kept, trashed = notion.add_page("Kept", "Otters float."), notion.add_page("Trashed", "Otters dive.")

    def refreshed():
        notion.received.clear()
        status = owner.app.team.schedule.run_now("source-refresh").status
        return status, sorted(hit.text for hit in owner.app.team.library.search("otters", 5))

    assert refreshed() == refreshed() == ("ok", ["Otters dive.", "Otters float."])
    assert len(notion.received) == 1
    notion.failures = [error(500, "internal_server_error")]
    assert refreshed() == ("failed", ["Otters dive.", "Otters float."])
    notion.unlisted.add(kept)
    notion.items[trashed]["in_trash"] = True
    assert refreshed() == ("ok", ["Otters float."])


def test_never_publish_covers_the_pages_under_one(owner, models, notion):
    owner.configure(never_publish=["Diary"])
    notion.add_page("January", "Sourdough in the fridge hides the zebra.", parent=notion.add_page("Diary"))
    notion.add_page("Baking", "Sourdough in the fridge pleases the yak.")
    owner.app.team.schedule.run_now("source-refresh")
    owner.draft()
    assert "yak" in models.prompt() and "zebra" not in models.prompt()


def test_search_query_create_and_append_from_chat(owner, models, notion):
    inbox, books = notion.add_page("Inbox"), notion.add_page("Books", kind="data_source")
    for number in range(150):
        notion.add_page(f"Book {number}", parent=books, Pages={"type": "number", "number": number * 10})
    owner.configure(notion_parent=inbox)
    long = "🍞" * 2500
    models.will(
        calls("search_notion", query="Books"),
        calls("query_notion", data_source=books, containing="Book 149"),
        calls_all(
            calls("create_notion_note", title="Read", text="\n".join([long, *["- item"] * 150])),
            calls("append_to_notion", page=inbox, text="Done."),
        ),
    )
    assert "Created “Read”" in owner.replies("@research add the last book to a note")[0].text
    assert "1490" in models.prompt()
    created = list(notion.items)[-1]
    assert len(notion.children[created]) == 151 and notion.children[created][0]["paragraph"]["rich_text"] == rich(long)
    assert len(notion.children[inbox]) == 1
