"""Tools that concern the owner: their past words, their rules, their team and their attention."""

from dataclasses import dataclass
from typing import Literal

from crew.config.reorganising import FORMS
from crew.language import word_count
from crew.notices import Notices
from crew.research.library import Library
from crew.routing.intent import is_question
from crew.tools import Arguments, RunCommand, Tool, Use
from crew.tools.research import MAX_HITS, Query
from integrations.errors import InputError
from memory.messages import Reply


class Quote(Arguments):
    quote: str
    kind: Literal["rule", "fact"]


class Request(Arguments):
    request: str


class Text(Arguments):
    text: str


@dataclass(frozen=True)
class OwnerTools:
    library: Library
    notices: Notices

    def tools(self) -> list[Tool]:
        return [
            Tool("recall", "Search what the owner said in earlier chats.", Query, self.recall),
            Tool("remember", "Keep a standing rule or fact, quoting the owner exactly.", Quote, self.remember),
            Tool("propose_change", f"Propose one of: {FORMS}, set SETTING to VALUE.", Request, self.propose_change),
            Tool("notify_owner", "Send the owner a message, from a recipe.", Text, self.notify_owner, in_chat=False),
        ]

    def recall(self, use: Use, arguments: Query) -> str:
        use.warnings += self.library.refresh(["conversation"])
        hits = self.library.search(arguments.query, MAX_HITS, sources=["conversation"])
        return use.has_read([hit.excerpt() for hit in hits])

    def remember(self, use: Use, arguments: Quote) -> str:
        # Only what the owner typed or said just now: not a page, a note, a file or a forward.
        quote, said = arguments.quote.strip(' ."'), use.message.text
        start = said.lower().find(quote.lower())
        if not use.from_owner or start < 0 or word_count(quote) < 3 or is_question(said):
            raise InputError("I keep only what you tell me in your own words; start with “remember that”.")
        raise RunCommand("rule" if arguments.kind == "rule" else "remember", said[start : start + len(quote)])

    def propose_change(self, use: Use, arguments: Request) -> str:
        is_setting = arguments.request.lower().startswith("set ") and "priority" not in arguments.request.lower()
        raise RunCommand("set", arguments.request[4:]) if is_setting else RunCommand("team", arguments.request)

    def notify_owner(self, use: Use, arguments: Text) -> str:
        if arguments.text.strip():
            self.notices.post(Reply(arguments.text, "notice", use.agent.name, notes=use.notes))
        return ""
