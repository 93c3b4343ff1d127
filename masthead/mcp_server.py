"""The team as tools for another assistant. The caller is a model, so its words are never the owner's."""

import asyncio
from dataclasses import asdict, replace
from typing import Any

from mcp.server.fastmcp import Context, FastMCP
from mcp.types import ClientCapabilities, ElicitationCapability
from pydantic import BaseModel, Field

from crew.actions.targets import numbered_piece
from crew.editorial.presentation import note_as_seen, present
from crew.research.verification import verify_article
from crew.text.language import word_count
from integrations.errors import InputError
from masthead.app import App
from memory.messages import ASSISTANT, Message, Order, Origin, Reply
from memory.records import Piece, State

Caller = Context[Any, Any, Any]
MAX_RESULTS = 100
LONGEST_SUBJECT = 14


class Confirmation(BaseModel):
    publish: bool = Field(False, description="Publish this version under my name")
    despite_problems: bool = Field(False, description="Even if the checks found problems")


class Tools:
    def __init__(self, app: App) -> None:
        self._app, self._memory = app, app.memory

    async def start_piece(self, subject: str, caller: Caller, material: str = "") -> str:
        """Research and write an article on a subject of a few words, with any notes or links. Returns the draft."""
        if not 0 < word_count(subject) <= LONGEST_SUBJECT:
            raise InputError(f"Give a subject of up to {LONGEST_SUBJECT} words, and put the rest in material.")
        order = Order("start_piece", {"idea": " ".join(subject.split()), "skip_angles": True}, Origin.UNATTENDED)
        return await self._say(Message(ASSISTANT, subject, forwarded=material, order=order), caller)

    def list_pieces(self, state: State | None = None) -> list[dict[str, Any]]:
        """The newest pieces, in one state or in any."""
        self._app.current_team().screening.sweep(list(State))
        return self._memory.pieces.newest([state] if state else list(State), MAX_RESULTS)

    def read_draft(self, piece: int) -> str:
        """A piece's current draft, with its sources and what the fact check found."""
        return self._for_the_assistant(self._drafted(piece))

    async def give_feedback(self, piece: int, feedback: str, caller: Caller) -> str:
        """Have a draft revised. Returns the new version."""
        order = Order("revise", {"piece": self._drafted(piece).id, "feedback": feedback}, Origin.UNATTENDED)
        return await self._say(Message(ASSISTANT, feedback, order=order), caller)

    async def request_approval(self, piece: int, caller: Caller) -> str:
        """Ask the owner to publish a draft. Only their own confirmation does so."""
        found = self._drafted(piece)
        if found.state != State.WAITING:
            raise InputError(f"{found.label} is {found.state}, and not waiting for approval.")
        if not caller.session.check_client_capability(ClientCapabilities(elicitation=ElicitationCapability())):
            self._app.team.notices.post(present(self._memory, found))
            return "Nothing is published yet. The draft has gone to the owner's own chat, for them to approve."
        answer = await caller.elicit(f"{self._for_the_assistant(found)}\n\nPublish it?", Confirmation)
        if answer.action != "accept" or not answer.data.publish:
            return "The owner did not approve it, so nothing was published."
        note_as_seen(self._memory, found, found.version, ASSISTANT)
        # The owner's own confirmation, and so exact.
        order = Order("approve", {"piece": piece, "version": found.version, "anyway": answer.data.despite_problems})
        return await self._say(Message(ASSISTANT, "Approve", order=order), caller)

    async def search(self, query: str, limit: int = 10) -> list[dict[str, Any]]:
        """Search the owner's notes, chats and posts, less what they have marked never to publish."""
        library = self._app.current_team().library
        await asyncio.to_thread(library.refresh)
        hits = await asyncio.to_thread(library.search, query, min(max(limit, 0), MAX_RESULTS))
        return [asdict(hit) for hit in hits]

    async def verify(self, article: str) -> dict[str, Any]:
        """Check each factual sentence of a Markdown article against the pages that it links to."""
        failures: list[str] = []
        checking = verify_article(article, self._app.team.checker, self._app.team.web, failures)
        claims = [
            {"claim": claim, "supported": not finding, "reason": finding.reason if finding else ""}
            for claim, finding in await asyncio.to_thread(lambda: list(checking))
        ]
        return {"claims": claims, "unread": failures}

    def _for_the_assistant(self, piece: Piece) -> str:
        """Under a draft, the owner alone is shown which of their words were left out."""
        return present(self._memory, replace(piece, brief=replace(piece.brief, asides=()))).text

    def _drafted(self, number: int) -> Piece:
        piece = self._app.current_team().screening.screened(numbered_piece(self._memory, number).id)
        if not piece.version:
            raise InputError(f"{piece.label} has no draft yet; it is {piece.state}.")
        return piece

    async def _say(self, message: Message, caller: Caller) -> str:
        loop, stages = asyncio.get_running_loop(), []

        def report(chat: str, doing: str) -> None:
            if chat == ASSISTANT and doing:
                stages.append(doing)
                asyncio.run_coroutine_threadsafe(
                    caller.report_progress(len(stages), message=doing.partition("\n")[0]), loop
                )

        self._app.progress.watchers.append(report)
        try:
            replies: list[Reply] = await asyncio.to_thread(self._app.say, message, lambda reply: None)
        finally:
            self._app.progress.watchers.remove(report)
        text = "\n\n".join(reply.text for reply in replies)
        if replies and replies[-1].kind == "error":
            raise InputError(text)
        return text


def build_server(app: App) -> FastMCP:
    server, tools = FastMCP("Masthead", log_level="WARNING"), Tools(app)
    for name in vars(Tools):
        if not name.startswith("_"):
            server.add_tool(getattr(tools, name))
    return server
