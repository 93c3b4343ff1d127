"""Picks one agent for a message: a mention, then keywords and priority, then everything else."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crew.config.yaml_files import suggestion
from crew.roster import Agent, Roster
from crew.routing import intent
from crew.routing.keywords import Match, find_keywords
from integrations.errors import InputError, ServiceError

if TYPE_CHECKING:
    from crew.routing.similarity import Embeds, Similarity

MENTION = re.compile(r"\s*@([\w-]+)[\s:,]*")
# In a long note, only a keyword among the first few words is an instruction.
INSTRUCTION_WORDS = 3
MIN_SCORE = 0.3
MIN_LEAD = 0.03


@dataclass(frozen=True)
class Route:
    agent: Agent
    reason: str


def without_mention(text: str) -> str:
    mention = MENTION.match(text)
    return text[mention.end() :] if mention else text


class Router:
    def __init__(self, embedder: "Embeds | None") -> None:
        self._embedder = embedder
        self._fitted: tuple[Roster, Similarity, str] | None = None

    def route(self, text: str, roster: Roster, *, draft_open: bool = False, spoken: bool = False) -> Route:
        if mention := MENTION.match(text):
            return Route(_mentioned(mention[1], roster), f"addressed as @{mention[1]}")
        writer = roster.holder("write")
        matches = find_keywords(text[:2000], roster.agents)
        material = intent.is_material(text, spoken=spoken)
        if material:
            matches = [match for match in matches if match.start < INSTRUCTION_WORDS]
        if direct := [match for match in matches if not match.in_topic]:
            return _by_keywords(direct)
        if intent.asks_for_a_piece(text):
            return Route(writer, "asks for a piece")
        if draft_open and intent.is_feedback(text):
            return Route(writer, "feedback on the open draft")
        if material:
            return Route(writer, "material for a piece")
        return _by_keywords(matches) if matches else self._by_similarity(text, roster)

    def _by_similarity(self, text: str, roster: Roster) -> Route:
        similarity, caveat = self._similarity(roster)
        (agent, score, example), *others = similarity.rank(text)
        if score < MIN_SCORE or any(score - other < MIN_LEAD for _, other, _ in others):
            return Route(roster.holder("coordinate"), f"no keyword, and not clearly like anyone's examples{caveat}")
        return Route(agent, f"like its example “{example}” (score {score:.2f}){caveat}")

    def _similarity(self, roster: Roster) -> tuple["Similarity", str]:
        from crew.routing.similarity import Similarity

        if self._fitted is None or self._fitted[0] is not roster:
            try:
                self._fitted = roster, Similarity(roster.agents, self._embedder), ""
            except ServiceError as error:
                self._fitted = roster, Similarity(roster.agents, None), f"; by words alone: {error}"
        return self._fitted[1:]


def _mentioned(name: str, roster: Roster) -> Agent:
    if agent := roster.find(name):
        return agent
    raise InputError(
        f"There is no agent @{name}; {suggestion(name, (a.name.replace(' ', '_') for a in roster.agents))}"
    )


def _by_keywords(matches: list[Match]) -> Route:
    """The agent with the most keywords in the message. The higher priority wins a tie."""
    counts = Counter(name for name, _ in {(match.agent.name, match.keyword) for match in matches})
    winner = max(matches, key=lambda m: (counts[m.agent.name], m.agent.priority, -m.start)).agent
    keywords = dict.fromkeys(f"“{match.keyword}”" for match in matches if match.agent is winner)
    reason = f"keyword {', '.join(keywords)}"
    if tied := [name for name, count in counts.items() if count == counts[winner.name] and name != winner.name]:
        reason += f"; priority {winner.priority} wins over {', '.join(sorted(tied))}"
    return Route(winner, reason)
