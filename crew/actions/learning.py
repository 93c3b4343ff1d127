"""Rules, facts and the owner's style."""

import time
from typing import Literal

from pydantic import Field

from crew.actions.action import ANYONE, WRITERS, Action, Call, Command, Effect, Hidden, Misread, Result
from crew.actions.desk import Desk
from crew.actions.revising import may_break, to_redraft
from crew.actions.speakers import with_speakers_apart
from crew.config.changes import diff, undo_button
from crew.config.home_files import FACTS, PERSONA, ROSTER
from crew.config.yaml_files import suggestion
from crew.editorial.voice import samples_for
from crew.learning.corrections import short_line
from crew.learning.knowledge import NOT_FOR_POSTS, STYLE
from crew.learning.lines import as_line
from crew.learning.style_samples import style_guide
from crew.research.web import side_by_side
from crew.team.roster import Agent, Roster
from crew.team.staff import Job
from crew.text.language import (
    URL,
    coverage,
    detect_language,
    links,
    quote_from,
    word_count,
)
from integrations.errors import InputError
from memory.change_log import Change
from memory.messages import Order, Reply, button, yes_and_no

FEWEST_SAMPLE_WORDS = 60
OFFER_SECONDS = 2 * 86_400
# The share of an earlier line's words that a new one must have to be taken for its possible successor.
ALIKE = 0.5
WHO_SEES_IT = "No writer is told it. The model that you chat with sees it only if it looks up what is known of you."


class Remember(Action):
    """Keep a standing rule for all future work, or a lasting fact about the owner. Not for feedback on one draft,
    or for notes that must not be used."""

    name = tool = "remember"
    effect, duties, slow = Effect.UNDOABLE, ("coordinate", "write", "edit", "publish", "research"), True
    commands = (
        Command("rule", "make a standing rule, as in /rule never say “delve”", ("[@{agent:word}] {quote}{kind=rule}",)),
        Command("remember", "keep a fact about you", ("[that] {quote}{kind=fact}",)),
    )
    menu = "gives a standing rule, or a fact about themselves to remember"
    asks = {"kind": "rule or fact", "quote": "the rule or fact, copied word for word"}

    quote: str = Field(description="The rule or fact in the owner's exact words, without the lead-in.")
    kind: Literal["rule", "fact"]
    replaces: list[str] = Field([], description="Saved rules or facts that it contradicts, exactly as they stand.")
    still_true: list[str] = Field([], description="Any part of a replaced fact that still holds, quoted from it.")
    is_private: bool = Field(False, description="For a fact that they say must stay out of posts.")
    agent: str = Field("", description="Only for a rule that concerns one agent's own work, such as research.")

    def run(self, desk: Desk, call: Call) -> Result:
        # Only what the owner typed or said just now: not a page, a note, a file or a forward.
        if not (words := call.owners_own(self.quote)):
            raise Misread("`quote` must be the owner's own words, copied from this message.")
        line, corrections = short_line(words), desk.corrections
        named = {old.rstrip(".") for old in self.replaces}
        replaces = [known for known in corrections.known() if known.rstrip(".") in named]
        if self.kind == "fact":
            if self.is_private:
                line = f"{NOT_FOR_POSTS} {line}"
                desk.memory.conversation.take_off_the_record(call.message, [words])
            parts = (quote_from(old, part) for old in replaces for part in self.still_true)
            kept = [as_line(part) for part in parts if part]
            change = corrections.add_fact(line, replaces, call.message.id, kept)
            return [
                _noted(change, WHO_SEES_IT * self.is_private),
                *self._rivals(line, corrections.knowledge.facts(), desk, call),
            ]
        agent = self._agent(desk.roster.current(), call)
        if call.job:
            corrections.knowledge.readings.read_new([line], desk.staff, call.job)
        noted = _noted(corrections.add_rule(line, agent, replaces, call.message.id))
        # Rules of a kind that code knows replace their opposites by themselves, and are alike without contradicting.
        readings = corrections.knowledge.readings
        rules = [rule for rule in corrections.knowledge.rules() if not (agent or readings.is_of_a_known_kind(rule))]
        rivals = self._rivals(line, rules, desk, call)
        desk.library.sync(["notes"])
        if folders := desk.library.withheld.open_folders_named_in(line):
            return [noted, *rivals, _offer_to_withhold(folders[0])]
        pieces = [piece.id for piece in to_redraft(desk) if may_break(piece, line, desk.memory)]
        if not pieces or not noted.buttons or readings.is_limited(line) or (agent and agent.duties == ["research"]):
            return [noted, *rivals]
        buttons = [
            button(
                "Redraft", "redraft", "yes", "redraft", rule=line, pieces=pieces, lapses_at=time.time() + OFFER_SECONDS
            ),
            button("No", "decline", "no"),
        ]
        question = f"Redraft {', '.join(f'#{number}' for number in pieces)} under the rule “{line}”, for your approval?"
        return [noted, Reply(question, "question", buttons=buttons), *rivals]

    def _rivals(self, line: str, saved: list[str], desk: Desk, call: Call) -> list[Reply]:
        """Unless a large model has judged which lines the new one contradicts, the owner is asked about the likest."""
        if self.replaces or (call.job and desk.staff.profile(call.job).can_judge):
            return []
        alike = [old for old in saved if old != line and coverage(old, line) >= ALIKE]
        return [
            Reply(
                f"Does that replace “{old}”? Answer **yes** or **no**.",
                "question",
                buttons=yes_and_no("Replace it", self.order(replaces=[old]), "Keep both"),
            )
            for old in alike[-1:]
        ]

    def _agent(self, roster: Roster, call: Call) -> Agent | None:
        """The one that the rule is for, or None if it is for all."""
        if not (name := self.agent.lstrip("@")):
            is_addressed = call.agent and call.addressed and not roster.holds(call.agent, "coordinate")
            return call.agent if is_addressed else None
        if agent := roster.find(name):
            return agent
        raise InputError(f"There is no agent {name}; {suggestion(name, [agent.name for agent in roster.agents])}")


class ListKnowledge(Action):
    """List the saved rules and facts."""

    name, effect, duties = "list_knowledge", Effect.LOOKS, ANYONE
    commands = (Command("me", "what the team knows about you"),)
    menu = "asks what you know about them, or their rules"

    def run(self, desk: Desk, call: Call) -> Result:
        knowledge = desk.corrections.knowledge
        lists = {
            f"**Your rules** ({PERSONA})": knowledge.rules(),
            f"**For single agents** ({ROSTER})": desk.corrections.agents_rules(),
            f"**Facts** ({FACTS})": knowledge.facts(),
        }
        parts = [f"{title}\n\n" + "\n".join(f"- {line}" for line in lines) for title, lines in lists.items() if lines]
        call.seen.private += parts
        return "\n\n".join(parts) or "Nothing yet. Say “remember that…”, or give a rule: “never use emoji”."


class DropRule(Action):
    """Take back a standing rule. `rule` is the saved line."""

    name, effect, duties = "drop_rule", Effect.UNDOABLE, WRITERS

    rule: str

    def run(self, desk: Desk, call: Call) -> Result:
        corrections = desk.corrections
        rules = [*corrections.knowledge.rules(), *corrections.agents_rules()]
        found = [rule for rule in rules if rule.rstrip(".") == self.rule.rstrip(".")]
        if not found:
            raise Misread(f"The rules are: {' | '.join(rules) or 'none'}")
        change = corrections.drop_rule(found[0], call.message.id)
        return [Reply(f"{change.summary}.", buttons=[undo_button(change)])]


class LearnStyle(Action):
    """Learn how the owner writes from their blog, or from posts that are attached, linked or pasted in this message."""

    name, effect, duties, slow = "learn_style", Effect.PROPOSES, WRITERS, True
    commands = (Command("style", "learn your style from your blog, or from attached or linked posts", ("[{posts}]",)),)
    menu = "gives old posts to show how they sound"

    posts: Hidden[str] = ""

    def run(self, desk: Desk, call: Call) -> Result:
        message, failures = with_speakers_apart(call.message, desk.memory), list[str]()
        pasted = message.text if word_count(URL.sub("", message.text)) >= FEWEST_SAMPLE_WORDS else ""
        # A link within a pasted post leads to someone else's writing.
        pages = side_by_side(desk.web.read, [] if pasted else links(message.text), failures)
        posts = "\n\n".join([pasted, message.attached, *(page.text for page in pages.values())]).strip()
        if not posts and not failures:
            desk.library.sync_posts()
            language = detect_language(" ".join(post.title for post in desk.posts.everything()[:30]))
            posts = "\n\n".join(sample.text for sample in samples_for("", 0, language, desk.posts, desk.memory, most=8))
        if word_count(posts) < FEWEST_SAMPLE_WORDS:
            advice = f"Attach, paste or link posts of yours, with at least {FEWEST_SAMPLE_WORDS} words in all."
            raise InputError(" ".join([*failures, advice]))
        job = Job(desk.roster.current().holder("edit"), "style", tier="editor")
        guide = style_guide(posts, desk.changes.files.read(STYLE), desk.staff, job)
        return [
            *map(Reply, failures),
            desk.changes.propose("A style guide from those posts", {STYLE: guide}, message.id),
        ]


def _offer_to_withhold(folder: str) -> Reply:
    asked = f"A rule does not keep notes from the team. Withhold the folder `{folder}`? Answer **yes** or **no**."
    return Reply(asked, "question", buttons=yes_and_no("Withhold it", Order("withhold", {"note": folder}), "Leave it"))


def _noted(change: Change | None, remark: str = "") -> Reply:
    if change is None:
        return Reply("I have that already.")
    closing = f"{remark} /undo takes it back.".strip()
    return Reply(f"Noted.\n\n{diff(change.edits)}\n\n{closing}", buttons=[undo_button(change)])


ACTIONS: list[type[Action]] = [Remember, ListKnowledge, DropRule, LearnStyle]
