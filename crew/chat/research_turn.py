"""The research agent's turn on a piece: it follows up what the first searches found, and reads what the owner names."""

from collections.abc import Sequence
from dataclasses import dataclass

from crew.actions.action import Call, Effect, Seen
from crew.actions.executor import Executor
from crew.chat.turn import Toolbox
from crew.team.roster import RosterFile
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, shorten, words
from memory.messages import Message, Origin
from memory.records import Excerpt, Piece

ANSWER_TOKENS = 500
MOST_NAMED = 12
MOST_ROUNDS = 3
LISTS = ("list_notes", "list_posts", "search_posts")
OF_THE_WEB = ("search_web", "read_page")


@dataclass
class BoundedToolbox(Toolbox):
    rounds: int = 0

    def needs_another_call(self) -> bool:
        self.rounds += 1
        return super().needs_another_call() and self.rounds <= MOST_ROUNDS


@dataclass(frozen=True)
class ResearchTurns:
    executor: Executor
    roster: RosterFile
    staff: Staff

    def __call__(self, piece: Piece, found: Sequence[Excerpt], request: str, job: Job, today: str) -> list[Excerpt]:
        """The sources that it names, as far as it has seen them. `request` is feedback that asks for more."""
        brief, offered = piece.brief, self.executor.registry.offered(job.agent, self.roster.current())
        actions = [
            action for action in offered if action.effect == Effect.LOOKS and (action.reads or action.name in LISTS)
        ]
        # A chat holds asides, and nothing that a recipe took from the notes may leave for the web.
        actions = [a for a in actions if a.name != "recall" and not (piece.passes_on_notes and a.name in OF_THE_WEB)]
        if not actions:
            return []
        said = " ".join([brief.subject, *brief.instructions, *brief.points, request])
        unmentionable = content_roots(" ".join(brief.unmentionable))
        may_leave = " ".join(word for word in said.split() if not unmentionable & content_roots(word))
        seen = Seen(may_leave, list(found), [*brief.asides, *brief.unmentionable])
        tools = BoundedToolbox(self.executor, Call(Message(piece.chat, said), Origin.READ, job, seen=seen), actions)
        titles = dict.fromkeys(excerpt.title for excerpt in found if not excerpt.is_owners)
        read = {title: shorten(" ".join(e.text for e in found if e.title == title), 400) for title in titles}
        task = self.staff.prompts("research", brief=brief, read=read, request=request, today=today)
        answer = self.staff.take_turn(
            job, self.staff.prompts("researching"), [{"role": "user", "content": task.text}], tools, ANSWER_TOKENS
        )
        candidates = (e for e in (*seen.read, *seen.listed) if not (e.is_owners or e.place.startswith("conversation/")))
        lines = [words(line.casefold()) for line in answer.splitlines()]
        named = [
            e for e in candidates if (e.place and e.place in answer) or (e.title and words(e.title.casefold()) in lines)
        ]
        places = list(dict.fromkeys(excerpt.place for excerpt in named))[:MOST_NAMED]
        return [excerpt for excerpt in named if excerpt.place in places]
