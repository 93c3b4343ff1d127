"""What the team knows of the owner, in files that the owner may edit."""

import hashlib
import re
from dataclasses import dataclass

from crew.config.home_files import FACTS, PERSONA, ROSTER, HomeFiles
from crew.learning.house_style import HouseStyle, RuleReadings
from crew.learning.lines import read_lines
from crew.research.labels import has_a_label
from crew.team.roster import Agent, Roster
from crew.text.language import content_roots, coverage, shared_roots
from integrations.comments import without_comments
from integrations.files import read_text
from memory.store import Store

PERSONA_CHARACTERS = 3000
NOT_FOR_POSTS = "Not for posts:"
FACTS_CHARACTERS = 1500
# The share of a fact's words that a line has if it tells that fact.
RETOLD = 0.6
FORGOTTEN = "forgotten"
STYLE = "voice/style.md"
# A learned style guide may have this line. A writer that obeys it makes every sentence the same length.
AVERAGE_LENGTH = re.compile(r"(?m)^- Sentences run to about \d+ words\.\n?")


@dataclass(frozen=True)
class Knowledge:
    files: HomeFiles
    store: Store

    def rules(self) -> list[str]:
        return read_lines(self.files.read(PERSONA))

    def voice(self, agent: Agent, language: str) -> list[str]:
        """The agent's skills and, for work in a language, the profile, the style guide and that language's notes."""
        names = [f"skills/{skill}.md" for skill in agent.skills]
        names += ["voice/profile.md", STYLE, f"voice/{language}.md"] if language else []
        texts = (AVERAGE_LENGTH.sub("", without_comments(self.files.read(name))).strip() for name in names)
        return list(filter(None, texts))

    def facts(self) -> list[str]:
        return read_lines(self.files.read(FACTS))

    def private_facts(self) -> list[str]:
        return list(filter(has_a_label, self.facts()))

    def facts_about(self, text: str) -> list[str]:
        """The most relevant that fit a fixed size, the newest first among equals."""
        wanted, chosen, room = content_roots(text), [], FACTS_CHARACTERS
        # A shared word does not show that a message is about a private fact, so none is ever among them.
        facts = [fact for fact in self.facts() if not has_a_label(fact)]
        least_first = sorted(facts, key=lambda fact: len(content_roots(fact) & wanted))
        for fact in reversed(least_first):
            if len(fact) <= room:
                chosen.append(fact)
                room -= len(fact) + 3
        return chosen

    @property
    def readings(self) -> RuleReadings:
        return RuleReadings(self.store)

    def style(self, roster: Roster) -> HouseStyle:
        return self.readings.style(self.rules_for_posts(roster))

    def rules_for_posts(self, roster: Roster) -> list[str]:
        """The persona's, and those that the owner has put into the backstories of the writer and the publisher."""
        shipped = read_text(self.files.shipped(ROSTER))
        backstories = (roster.holder(duty).backstory for duty in ("write", "publish"))
        added = (rule for story in backstories for rule in backstory_rules(story) if rule not in shipped)
        return [*added, *self.rules()]

    def mark_forgotten(self, line: str) -> None:
        """Keeps only hashes of its words: enough to know it again, without storing it."""
        self.store.keep(FORGOTTEN, [*self.store.kept(FORGOTTEN, []), sorted(_hashes(line))])

    def was_forgotten(self, line: str) -> bool:
        hashes = _hashes(line)
        return any(len(hashes.intersection(words)) > 0.6 * len(words) for words in self.store.kept(FORGOTTEN, []))

    def without_private_facts(self, reply: str) -> str:
        """A reply that once listed or retold one must not carry it into every later turn."""
        for fact in map(_unlabelled, self.private_facts()):
            for line in (line for line in reply.split("\n") if coverage(fact, line) >= RETOLD):
                reply = reply.replace(line, "(Something private.)")
        return reply

    def may_tell_a_secret(self, sentence: str) -> bool:
        return self.was_forgotten(sentence) or is_like_one_of(self.private_facts(), sentence)


def is_like_one_of(private_facts: list[str], text: str) -> bool:
    return any(len(shared_roots(_unlabelled(fact), text)) > 1 for fact in private_facts)


def _unlabelled(fact: str) -> str:
    return fact.partition(":")[2] or fact


def backstory_rules(backstory: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+(?=[A-Z])", backstory.strip())


def _hashes(line: str) -> set[str]:
    return {hashlib.sha256(root.encode()).hexdigest()[:6] for root in content_roots(line)}
