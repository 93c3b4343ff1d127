"""Finds the agents' intent keywords in a message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from crew.team.roster import Agent
from crew.text.language import URL, root, words

CLAUSE_BREAK = re.compile(r"[,;.!?\n—–]|\s-\s|\b(?=but\b|just\b|only\b)", re.I)
NEGATION = re.compile(r"no|not|never|without|stop|dont|don['’]t|instead|rather|skip")
# "Don't forget to search" and "why not search" still ask for a search.
NOT_A_NEGATION = re.compile(r"\b(don['’]?t|do not|never) forget|\bwhy (not|don['’]?t)", re.I)
NEGATION_REACH = 4
TOPIC_OPENERS = ("about", "on", "regarding", "titled", "called", "why", "how")


@dataclass(frozen=True)
class Match:
    agent: Agent
    keyword: str
    start: int
    end: int
    # In "a post about how to find work", "find" is part of the topic and not of the request.
    in_topic: bool


def find_keywords(text: str, agents: Sequence[Agent]) -> list[Match]:
    """Whole words in any inflection, and phrases. Negated ones, and words within a longer phrase, are left out."""
    found: list[Match] = []
    offset = 0
    for clause in CLAUSE_BREAK.split(NOT_A_NEGATION.sub(" ", URL.sub(" ", text))):
        tokens = [word.lower() for word in words(clause)]
        roots = [root(token) for token in tokens]
        for agent in agents:
            for keyword in agent.intent_keywords:
                wanted = [root(word) for word in words(keyword)]
                for start in range(len(roots) if wanted else 0):
                    if roots[start : start + len(wanted)] == wanted and not _negated(tokens, start):
                        in_topic = any(token in TOPIC_OPENERS for token in tokens[2:start])
                        found.append(Match(agent, keyword, offset + start, offset + start + len(wanted), in_topic))
        offset += len(tokens)
    return [match for match in found if not any(_within(match, other) for other in found)]


def _negated(tokens: list[str], position: int) -> bool:
    return any(NEGATION.fullmatch(token) for token in tokens[max(0, position - NEGATION_REACH) : position])


def _within(match: Match, other: Match) -> bool:
    return other.start <= match.start and match.end <= other.end and other.end - other.start > match.end - match.start
