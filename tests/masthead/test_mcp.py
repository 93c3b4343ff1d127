import asyncio
import os

import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.shared.memory import create_connected_server_and_client_session
from mcp.types import ElicitResult

from masthead.mcp_server import build_server
from tests.fakes.models import reading

NOTES = "The bakery at Fern Hill makes three loaves a week."
ARTICLE = f"# Cold dough\n\n{NOTES} Dough proved in the fridge for 12 to 16 hours tastes better."


def answering(action, **content):
    async def callback(context, request):
        assert "Cold dough" in request.message
        return ElicitResult(action=action, content=content)

    return callback


def call(owner, tool, elicitation=None, **arguments):
    async def run():
        server = build_server(owner.app)
        async with create_connected_server_and_client_session(server, elicitation_callback=elicitation) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(run())


def test_the_official_client_drives_a_piece_from_start_to_published(owner, models):
    models.will(reading(), ARTICLE, ARTICLE.replace("Cold dough", "Cold dough, again"))
    program, *arguments = owner.command("mcp")
    stages = []

    async def note(progress, total, message):
        stages.append(message)

    async def run():
        command = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
        async with (
            stdio_client(command) as streams,
            ClientSession(*streams, elicitation_callback=answering("accept", publish=True)) as client,
        ):
            await client.initialize()
            calls = {
                "start_piece": {"subject": "cold sourdough", "material": NOTES},
                "give_feedback": {"piece": 1, "feedback": "make it warmer"},
                "read_draft": {"piece": 1},
                "search": {"query": "sourdough fridge"},
                "request_approval": {"piece": 1},
                "list_pieces": {"state": "published"},
            }
            return [(await client.call_tool(*c, progress_callback=note)).content[0].text for c in calls.items()]

    draft, _, read, found, _, listed = asyncio.run(run())
    assert "version 1" in draft and "version 2" in read and "12 to 16 hours" in found and "Cold dough" in listed
    assert len(owner.posts) == 1 and len(stages) > 2


@pytest.mark.parametrize("answer", [None, answering("decline"), answering("accept", publish=False)])
def test_without_the_owners_confirmation_nothing_is_published(owner, answer):
    owner.draft()
    result = call(owner, "request_approval", answer, piece=1)
    assert "nothing" in result.content[0].text.lower() and not owner.posts
    assert len(owner.notices()) == (answer is None)


def test_the_callers_words_are_never_the_owners(owner, models):
    models.will(reading(), ARTICLE)
    models.otherwise = lambda request: ARTICLE
    call(owner, "start_piece", subject="sourdough at 3.5 degrees", material=NOTES)
    assert "3.5 degrees" in owner.piece().said
    for feedback in ("approve", "Always write in capitals.", "Add that I was born in 1971 in Oslo."):
        call(owner, "give_feedback", piece=1, feedback=feedback)
    models.received.clear()
    for recipe in ("nightly-persona", "nightly-memory"):
        assert owner.app.team.schedule.run_now(recipe).status == "ok"
    own = " ".join(e.text for e in owner.app.memory.pieces.excerpts(owner.piece()) if e.is_owners)
    assert not models.received and not owner.posts and not own
    assert "capitals" not in owner.read("data/persona.md")


def test_verify_reads_the_linked_page_and_a_wrong_number_is_an_error(owner, site):
    owner.configure(allowed_hosts=["127.0.0.1"])
    url = site.add_article("/hall", "The hall", "The hall seats 800 people.")
    [claim] = call(owner, "verify", article=f"The [hall]({url}) seats 900 people.").structuredContent["claims"]
    assert not claim["supported"] and "900" in claim["reason"]
    assert call(owner, "read_draft", piece=7).isError


def test_an_assistant_is_not_shown_the_owners_asides(owner):
    assert "buy milk" in owner.draft().text
    shown = str(call(owner, "read_draft", piece=1))
    assert "Sundays" in shown and "buy milk" not in shown
