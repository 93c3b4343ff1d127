"""Erasing something that the owner has told. They see what was found before, and what went afterwards."""

from difflib import get_close_matches

from pydantic import Field

from crew.actions.action import WRITERS, Action, Call, Command, Effect, Hidden, Result
from crew.actions.desk import Desk
from crew.checking.sentences import sentences_by_line
from crew.learning.forgetting import names_it
from crew.learning.knowledge import RETOLD
from crew.text.language import content_roots, content_words, coverage, plural, words
from memory import Memory
from memory.messages import GONE, OFF_THE_RECORD, UNKNOWN_NOTES, Button, Order, Reply, yes_and_no
from memory.records import State

MOST_PIECES_NAMED = 10
MOST_OFFERED = 6
SAME_WORD = 0.8
OR_ONE_OF_THESE = "**A yes leaves these as they are.** If you mean one of them, answer with its number."
WHAT_STAYS = (
    "We start afresh, so that no retelling of it is read again. Backups keep it until they rotate. "
    "Your notes, your chat app and the text of drafts and posts are untouched."
)


class Forget(Action):
    """Ask the owner to confirm erasing a saved fact or rule, or something they said, from memory and history. Not for
    taking something out of a draft."""

    name, effect, duties = "forget", Effect.IRREVERSIBLE, WRITERS
    commands = (Command("forget", "erase a fact or rule, from the history too", ("[that|about] {about}",)),)
    menu = "wants a saved fact or rule about themselves erased"
    asks = {"about": "the two or three words that name it"}

    about: str = Field(description="The saved line, or its key words.")
    telltales: list[str] = Field([], description="Names or words that give it away in any language, such as a town.")
    confirmed: Hidden[bool] = False
    # The message that asked. A copy of its text would be one more place to erase it from.
    request: Hidden[int | None] = None

    def still_applies(self, memory: Memory) -> bool:
        return GONE not in self.about

    def confirmation(self, desk: Desk, call: Call) -> list[Reply]:
        lines = desk.forgetting.lines_about(self.about, self.telltales)
        found = "\n".join(f"- {line}" for line in lines) or f"No saved rule or fact has the words “{self.about}”."
        where = "this from what I have saved and" if lines else "it"
        also = f", or has “{'” or “'.join(self.telltales)}”," if self.telltales else ""
        question = (
            f"{found}\n\nErase {where} from our conversation? Every sentence that says it{also} goes, and so does any "
            f"confidence that it is part of. {self._what_stays(desk)} This cannot be undone. Answer **yes** or **no**."
        )
        order = self.order(confirmed=True, request=self.request or call.message.id)
        buttons = yes_and_no("Forget", order, "Keep")
        confidences = [_as_one(told) for told in desk.forgetting.confidences() if self._is_named_in(told)]
        if going := [told for told in confidences if all(coverage(told, line) < 1 for line in lines)]:
            return [_with_private_lines(f"{question} These go whole:", going, buttons)]
        if lines or not (others := self._perhaps_meant(desk)):
            return [Reply(question, "question", buttons=buttons)]
        if self._is_plainly(others, desk):
            # The plain yes must not be the answer that keeps it.
            meant = {"about": others[0], "telltales": [*self.telltales, self.about]}
            return self.model_copy(update=meant).confirmation(desk, call)
        buttons += [self._choice(number, told, order) for number, told in enumerate(others, 1)]
        numbered = [f"{number}. {told}" for number, told in enumerate(others, 1)]
        return [_with_private_lines(f"{question} {OR_ONE_OF_THESE}", numbered, buttons)]

    def run(self, desk: Desk, call: Call) -> Result:
        lines = desk.forgetting.lines_about(self.about, self.telltales)
        names_one = len(lines) == 1 and len(content_roots(self.about)) >= len(content_roots(lines[0])) / 2
        if not (self.confirmed or names_one):
            return self.confirmation(desk, call)
        request = desk.memory.conversation.message(self.request) or call.message
        changed = desk.forgetting.erase(self.about, request.text, self.telltales)
        earlier = [message for message in changed if message < request.id]
        # A reply may have retold it in other words, or in another language.
        desk.memory.conversation.start_afresh(call.message)
        if not (lines or earlier):
            return (
                "I found those words in no saved line and in no earlier message of yours. If you told it in other "
                "words, **it is still stored**: ask again with a name or word that you used then."
            )
        kept = "" if lines else " No saved rule or fact had those words, so they all stay; /me lists them."
        erased = [f"I erased {plural(len(lines), 'saved line')}"] if lines else []
        erased += [f"I took what tells it out of {plural(len(earlier), 'earlier message')}"] if earlier else []
        return f"Forgotten: {', and '.join(erased)}.{kept} {WHAT_STAYS}"

    def _is_named_in(self, sentences: list[str]) -> bool:
        return any(names_it(sentence, self.about, self.telltales) for sentence in sentences)

    def _perhaps_meant(self, desk: Desk) -> list[str]:
        """The owner may name a thing in other words than they told it in, and no model is shown what is private."""
        corrections = desk.forgetting.corrections
        private = corrections.knowledge.private_facts()[::-1]
        # A private fact was also said off the record.
        whole = map(_as_one, desk.forgetting.confidences())
        confided = [
            told for told in whole if GONE not in told and all(coverage(fact, told) < RETOLD for fact in private)
        ]
        likeness = {told: _likeness(self.about, told) for told in [*private, *confided, *corrections.known()[::-1]]}
        alike = [told for told in sorted(likeness, key=likeness.__getitem__, reverse=True) if likeness[told]]
        return (alike or list(likeness))[:MOST_OFFERED]

    def _is_plainly(self, others: list[str], desk: Desk) -> bool:
        """Whether there is just one, which is a saved line with at least half of the words."""
        is_a_line = len(others) == 1 and others[0] in desk.forgetting.corrections.known()
        return is_a_line and 2 * _likeness(self.about, others[0]) >= len(content_words(self.about))

    def _choice(self, number: int, told: str, order: Order) -> Button:
        """Its longest sentence names it, and the rest of a confidence goes with that."""
        meant = {"about": max(sentences_by_line(told), key=len), "telltales": [*self.telltales, self.about]}
        return Button(f"Forget {number}", Order(self.name, order.arguments | meant), [str(number)])

    def _what_stays(self, desk: Desk) -> str:
        found = desk.memory.pieces.by_activity(list(State), content_words(self.about), MOST_PIECES_NAMED, 0)[1]
        holders = ", ".join(f"#{row['id']}" for row in found)
        also = f", and {holders} may have it too" if holders else ""
        return f"Drafts, their earlier versions and posts stay as they are{also}."


def _as_one(sentences: list[str]) -> str:
    """Without what only stood around it."""
    return " ".join(sentence for sentence in sentences if OFF_THE_RECORD not in sentence)


def _likeness(about: str, told: str) -> int:
    """How many of its words are there, also in another ending or as they may be misheard."""
    theirs = words(told.lower())
    return sum(bool(get_close_matches(word.lower(), theirs, 1, SAME_WORD)) for word in content_words(about))


def _with_private_lines(question: str, lines: list[str], buttons: list[Button]) -> Reply:
    """No model is shown what is in a question's fence."""
    text = "\n".join([question, "", "````", *lines, "````"])
    return Reply(text, "question", buttons=buttons, notes=[UNKNOWN_NOTES])


ACTIONS: list[type[Action]] = [Forget]
