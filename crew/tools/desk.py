"""Tools for drafts and posts. None of them can approve or publish."""

from dataclasses import dataclass
from typing import Literal

from crew.editorial.targets import numbered_piece
from crew.overview import open_drafts
from crew.publishing.details import PostDetails
from crew.tools import Arguments, RunCommand, Tool, Use
from memory import Memory
from memory.messages import Reply
from memory.records import State

MAX_POSTS = 20


class WhichDraft(Arguments):
    draft: int | None = None


class Idea(Arguments):
    idea: str | None = None


class Request(Arguments):
    post: int
    action: Literal["unpublish", "cms_draft", "revise"]


class Details(Arguments):
    draft: int
    slug: str | None = None
    tags: list[str] | None = None


@dataclass(frozen=True)
class DeskTools:
    memory: Memory

    def tools(self) -> list[Tool]:
        return [
            Tool("list_drafts", "List the open drafts.", Arguments, lambda use, _: open_drafts(self.memory), True),
            Tool("list_posts", "List the published posts.", Arguments, self.list_posts, True),
            Tool(
                "show_draft",
                "Show a draft to the owner, who can then approve it.",
                WhichDraft,
                self.show_draft,
            ),
            Tool("start_piece", "Start a new article from the owner's message.", Idea, self.start_piece),
            Tool(
                "change_post",
                "Ask the owner to unpublish a post, save a draft to the CMS, or revise a post as they said.",
                Request,
                self.request,
            ),
            Tool("set_post_details", "Set a draft's slug or tags.", Details, self.set_post_details, True),
        ]

    def list_posts(self, use: Use, _: Arguments) -> str:
        pieces = self.memory.pieces.in_state(State.PUBLISHED)
        releases = ((piece, self.memory.releases.on_the_blog(piece.id)) for piece in reversed(pieces[-MAX_POSTS:]))
        lines = [f"- {piece.label}: {release.address}" for piece, release in releases if release]
        return "\n".join([f"{len(pieces)} published, newest first:", *lines])

    def show_draft(self, use: Use, arguments: WhichDraft) -> str:
        raise RunCommand("show", piece=arguments.draft)

    def request(self, use: Use, arguments: Request) -> str:
        raise RunCommand(arguments.action, use.message.text if arguments.action == "revise" else "", arguments.post)

    def start_piece(self, use: Use, arguments: Idea) -> str:
        # In chat the owner's own words are the material, whatever a model makes of them.
        raise RunCommand("write", use.message.text if use.from_owner else arguments.idea or use.message.text)

    def set_post_details(self, use: Use, arguments: Details) -> str:
        piece = numbered_piece(self.memory, arguments.draft)
        slug, tags = arguments.slug or piece.slug, piece.tags if arguments.tags is None else arguments.tags
        changed = PostDetails(self.memory).change(piece, slug, tags)
        # They go out with the post, so the owner hears of them from code.
        if use.from_owner:
            use.warnings.append(changed)
        else:
            self.memory.conversation.post(use.message.chat, Reply(changed, "notice", use.agent.name, piece.id))
        return changed
