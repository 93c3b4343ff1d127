"""An agent's turn on a small model, in two steps: a constrained choice from a shortlist, then its arguments.

Such a model reads about fifty tokens a second, so all that never changes comes first, where it stays cached.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from crew.actions.action import Action, Call, Effect, Misread
from crew.actions.approving import Approve
from crew.actions.conversation import AnswerQuestion
from crew.actions.executor import Executor
from crew.actions.learning import Remember
from crew.actions.posts import OpenPost
from crew.actions.registry import description
from crew.actions.revising import Revise
from crew.actions.scheduling import MoveSend, Unschedule, asks_to_move
from crew.actions.situation import Situation
from crew.actions.writing import AddMaterial, Retry
from crew.chat.answers import NOT_FOUND, checked_answer, without_made_up_links
from crew.chat.asking import ask_for_fields, clipped, one_of
from crew.chat.context import Context
from crew.chat.scheduled import goes_out, scheduled_pieces, still_scheduled
from crew.chat.shortlist import TALK, Request, Shortlister, cuts, may_be_two, plainly_names
from crew.chat.small_talk import ANSWER_TOKENS, only_talk
from crew.chat.surveying import Surveyor
from crew.chat.turn import NOT_DONE
from crew.chat.which_piece import WhichPiece
from crew.checking.checker import Checker
from crew.checking.figures import figures
from crew.checking.sentences import plain, sentences_by_line
from crew.editorial.dictation.sorting import Sorter, tells_something
from crew.editorial.feedback import wants_something_back
from crew.publishing.approval import asks_to_publish
from crew.team.budget import OverBudget
from crew.team.roster import Agent, RosterFile
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, coverage, quote_from, shorten, word_count
from crew.text.times import names_a_time, small_models_forms
from integrations.errors import InputError, MastheadError
from integrations.models.interface import ModelError
from memory.messages import Order, Reply
from memory.records import SET_ASIDE, Piece, State

LONGEST_REQUEST, LONGEST_FEEDBACK = 15, 70
SHORTEST_REQUEST = 3
SAME_STORY = 0.5
# A detail for the draft is like these, and only the model can tell it from them.
LIKE_FEEDBACK = ("start_piece", "remember", "talk")
CLOSE_BEHIND, FAR_BEHIND = 0.04, 0.25
# A new piece sorts its own material.
MAY_BE_A_CONFIDENCE = ("revise", "remember", "talk")
# What a wish to stop a scheduled post is taken for.
MAY_BE_A_STOP = (*MAY_BE_A_CONFIDENCE, "reject", "park", "cancel", "unpublish", "go_back", "undo")
# A sentence that opens with one of these is a question, and no polite request.
ONLY_ASKING = ("did", "has", "was", "were")
TAKING_BACK = ("go_back", "put_back", "undo")
SHORTEST_CONFIDENCE, TOLD_THERE = 12, 0.4
GREETING = "Hello. Send me a voice note, an idea or a link, or tell me what to do with a draft."
OFF_THE_RECORD = "I will keep that message off the record. No draft was changed; if one tells it, say what is to go."
NOT_AS_IT_STANDS = "So I have not offered to publish anything yet."
NOT_POSSIBLE = "I found nothing to do that to, so nothing was changed. /drafts and /sends show how things stand."

Offered = dict[str, tuple[type[Action], Agent]]


@dataclass(frozen=True)
class SmallTurns:
    executor: Executor
    roster: RosterFile
    staff: Staff
    checker: Checker
    context: Context
    shortlister: Shortlister
    which: WhichPiece
    surveyor: Surveyor

    def take(self, situation: Situation, call: Call, job: Job, colleagues: Sequence[Agent]) -> None:
        """Whichever agent may use the chosen action does so, which makes handing over cost no call."""
        call.seen.warnings += self.executor.registry.outside.list_new(
            tool for agent in (job.agent, *colleagues) for tool in agent.tools
        )
        registry, offered = self.executor.registry, self._offered([job.agent, *colleagues])
        menu = {name: _line(action) for name, action in registry.actions.items()} | TALK
        menu = {name: line for name, line in menu.items() if line}
        possible = [name for name, (action, _) in offered.items() if name in menu and action.is_possible(situation)]
        possible += [name for name in TALK if name not in ("yes", "no") or _asked(situation, name)]
        has_failed, spoken_of = False, set[int]()
        for request in self._requests(situation, menu, possible, job):
            try:
                name = self._name(request, menu, possible, situation, job)
                name = self._as_things_stand(name, request.text, situation)
                if has_failed and name == Approve.name:
                    raise InputError(NOT_AS_IT_STANDS)
                meant = self.which.scheduled(request.text, situation) if name in MAY_BE_A_STOP else []
                is_secret = name in MAY_BE_A_CONFIDENCE and self._is_a_confidence(request.text, job)
                if is_secret:
                    self.context.memory.conversation.take_off_the_record(call.message, [request.text])
                # "That must never go on the blog" is said of the confidence, unless it names the post.
                may_stop = len(meant) == 1 and not (is_secret and not plainly_names(request.text, meant[0].title))
                if may_stop and Unschedule.name in possible and self._is_to_be_stopped(request, job):
                    self._act(Unschedule(piece=meant[0].id), _by_its_agent(Unschedule.name, offered, call, job), job)
                    continue
                spoken_of |= {piece.id for piece in meant}
                carry_out = self._in_confidence if is_secret else self._carry_out
                replies = carry_out(name, request.text, offered, possible, situation, call, job)
            except (ModelError, OverBudget):
                raise
            except MastheadError as error:
                refusal = Reply(NOT_DONE) if isinstance(error, Misread) else Reply(str(error), "error")
                replies = [*([] if has_failed else self._still_scheduled(situation, was_read=True)), refusal]
                has_failed = True
            # At once, since the next request may change what these say.
            for reply in replies:
                self.executor.post(reply, call)
        # Unless something has been done or asked about it, or it has just been said.
        said = self.context.memory.conversation.replies_to(call.message.id)
        scheduled = scheduled_pieces(self.surveyor.after_acting(situation)) if spoken_of and not call.questions else []
        for reply in (goes_out(piece, due) for piece, due in scheduled if piece.id in spoken_of):
            if all(reply.text != other.text for other in said):
                self.executor.post(reply, call)
        for warning in dict.fromkeys(call.seen.warnings):
            self.executor.post(Reply(warning), call)

    def _in_confidence(
        self, name: str, text: str, offered: Offered, possible: list[str], situation: Situation, call: Call, job: Job
    ) -> list[Reply]:
        # Kept as a private fact, it is watched for in later drafts.
        if name == Remember.name and name in possible and quote_from(text, name):
            fact = Remember(quote=text, kind="fact", is_private=True)
            return self._act(fact, _by_its_agent(name, offered, call, job), job)
        if Revise.name in possible and (wish := self._wish_to_restore(text, situation, job)):
            return self._carry_out(Revise.name, wish, offered, possible, situation, call, job)
        if name == Revise.name and self._is_in_a_draft(text, situation):
            return self._carry_out(name, text, offered, possible, situation, call, job)
        return [*self._still_scheduled(situation, was_read=False), Reply(OFF_THE_RECORD)]

    def _carry_out(
        self, name: str, text: str, offered: Offered, possible: list[str], situation: Situation, call: Call, job: Job
    ) -> list[Reply]:
        may_take_up = name in (Revise.name, Retry.name, AddMaterial.name) and Retry.name in offered
        if may_take_up and (idea := self.which.kept_idea(text, situation)):
            # What they say of a kept idea is material for it, and no feedback on another draft.
            for action in (AddMaterial(piece=idea.id), Retry(piece=idea.id)):
                self._act(action, _by_its_agent(Retry.name, offered, call, job), job)
            return []
        if name in TALK:
            return self._talk(name, situation, call, job)
        registry = self.executor.registry
        may_be_old = State.PUBLISHED in registry.actions[name].states and OpenPost.name in offered
        if may_be_old and (post := self.which.old_post(text, situation, job)):
            return self._act(OpenPost(post=post.full_place), _by_its_agent(OpenPost.name, offered, call, job), job)
        may_be_a_move = name in (Approve.name, Revise.name) and MoveSend.name in possible and names_a_time(text)
        name = MoveSend.name if may_be_a_move and name not in possible else name
        may_be_held = name == Revise.name and not may_be_a_move and {name, Unschedule.name} <= offered.keys()
        if may_be_held and (scheduled := self.which.scheduled_to_change(text, situation, job)):
            return self._hold_and_revise(scheduled, text, offered, call, job)
        if name not in possible:
            refusal = Reply(registry.why_not(registry.actions[name]) or NOT_POSSIBLE)
            return [*self._still_scheduled(situation, was_read=True), refusal]
        chosen = self._with_arguments(offered[name][0], text, situation, job)
        if isinstance(chosen, Remember) and (quoted := quote_from(text, chosen.quote)):
            self._tell_of_the_rest(text.partition(quoted)[2], call)
        # Neither can be done to a post that is scheduled, and a move is asked about first.
        number = chosen.piece if isinstance(chosen, Approve | Revise) else None
        is_scheduled = any(piece.id == number and piece.state == State.RELEASING for piece in situation.pieces)
        if is_scheduled and may_be_a_move:
            move = self._with_arguments(MoveSend, text, situation, job).model_copy(update={"piece": number})
            return self._act(move, _by_its_agent(MoveSend.name, offered, call, job), job)
        return self._act(chosen, _by_its_agent(name, offered, call, job), job)

    def _tell_of_the_rest(self, rest: str, call: Call) -> None:
        """It may be a second request, which the model has not told from the first."""
        if len(content_roots(rest)) >= SHORTEST_REQUEST:
            told = f"I did nothing with “{rest.strip(' ,.')}”. If it asks for something, say it again on its own."
            self.executor.post(Reply(told, "notice"), call)

    def _as_things_stand(self, name: str, text: str, situation: Situation) -> str:
        """What a choice comes to, given what the examples cannot know."""
        if _answers_an_interview(name, text, situation):
            return "add_material"
        if name in TAKING_BACK and situation.focus and situation.focus.state in SET_ASIDE:
            return Retry.name
        asked = _asked(situation, "yes")
        # Said to "Publish it on Friday?", or with nothing scheduled, a move proposes a time.
        is_proposed = asked and asks_to_publish(asked) and not self.which.scheduled(text, situation)
        if (
            name == MoveSend.name
            and (is_proposed or not MoveSend.is_possible(situation))
            and Approve.is_possible(situation)
        ):
            return Approve.name
        # "In the published post on tulips, …" is no wish to publish.
        return Revise.name if name == Approve.name and self.which.only_published(text, situation) else name

    def _still_scheduled(self, situation: Situation, *, was_read: bool) -> list[Reply]:
        """An earlier request in the same message may have held or moved a post."""
        return still_scheduled(self.surveyor.after_acting(situation), was_read=was_read)

    def _hold_and_revise(self, piece: Piece, text: str, offered: Offered, call: Call, job: Job) -> list[Reply]:
        """It must not go out as it is."""
        for action in (Unschedule(piece=piece.id), Revise(piece=piece.id, feedback=text)):
            self._act(action, _by_its_agent(action.name, offered, call, job), job)
        return []

    def _is_to_be_stopped(self, request: Request, job: Job) -> bool:
        """No example tells a reason for stopping a post from other talk of it, and to hold one does little harm."""
        # The model takes any "never …" for a stop, and the rule would be lost.
        if request.names[0] == Remember.name and request.lead_over(Unschedule.name) > FAR_BEHIND:
            return False
        prompts = self.staff.prompts
        task, examples = prompts("instruction", sentence=clipped(request.text)), prompts.examples("stopping")
        stop, other = "do not publish", "edit or chat"
        return one_of(self.staff, [stop, other], "message_is", job, task, examples) == stop

    def _is_a_confidence(self, text: str, job: Job) -> bool:
        sorter = Sorter(self.staff, job, self.shortlister.embedder)
        return word_count(text) > SHORTEST_CONFIDENCE and any(map(sorter.says_it_is_secret, sentences_by_line(text)))

    def _wish_to_restore(self, text: str, situation: Situation, job: Job) -> str:
        """ "Put her shaking leg back. Only the name was secret" asks for something, in its first sentence alone."""
        if not any(piece.brief.off_the_record for piece in Revise.candidates(situation)):
            return ""
        sorter = Sorter(self.staff, job, self.shortlister.embedder)
        rest = " ".join(sentence for sentence in sentences_by_line(text) if not sorter.says_it_is_secret(sentence))
        return rest if rest and wants_something_back(rest, self.staff, job) else ""

    def _is_in_a_draft(self, text: str, situation: Situation) -> bool:
        """A confidence asks for a cut only if a draft tells it."""
        bodies = [plain(self.which.version_of(piece).body) for piece in Revise.candidates(situation)]
        shares = (coverage(sentence, text) for body in bodies for sentence in sentences_by_line(body))
        return max(shares, default=0) >= TOLD_THERE or any(not tells_something(text, body) for body in bodies)

    def _offered(self, agents: Sequence[Agent]) -> Offered:
        """Each action, with the first of the agents that may use it."""
        registry, roster = self.executor.registry, self.roster.current()
        return {action.name: (action, agent) for agent in agents[::-1] for action in registry.offered(agent, roster)}

    def _requests(self, situation: Situation, menu: dict[str, str], possible: list[str], job: Job) -> list[Request]:
        text = situation.message.text
        if not text and "start_piece" in possible:
            return [Request("", ["start_piece"], 1)]

        changeable = [piece for piece, _ in scheduled_pieces(situation)]
        changeable += Revise.candidates(situation) if Revise.name in possible else []

        def request(words: str) -> Request:
            found = self.shortlister.request(words, menu, possible)
            is_an_edit = self.which.with_words_to_replace(words, changeable)
            return (
                replace(found, names=[Revise.name]) if is_an_edit and word_count(words) <= LONGEST_FEEDBACK else found
            )

        whole = request(text)
        halves = ([self.shortlister.request(half, menu, possible) for half in cut] for cut in cuts(text))
        if not any(may_be_two(first, second, whole) for first, second in halves):
            return [whole]
        task, examples = self.staff.prompts("arguments", text=text), self.staff.prompts.examples("splitting")
        one_or_two = (list[str], Field(json_schema_extra={"minItems": 1, "maxItems": 2}))
        parts = ask_for_fields(self.staff, job, task, examples, {"requests": one_or_two})["requests"]
        # The message itself is cut, so that no word of it is lost or changed.
        start = text.rfind(quote_from(text, parts[-1]))
        pair = [request(text[:start].strip()), request(text[start:])] if parts[1:] and 0 < start < len(text) else []
        # "You cut too much. Put it back" is a reason and a request.
        if pair and pair[0].names[0] == Revise.name and pair[1].names[0] in TAKING_BACK:
            return [replace(pair[1], text=text)]
        return pair if pair and may_be_two(pair[0], pair[1], whole) else [whole]

    def _name(self, request: Request, menu: dict[str, str], possible: list[str], situation: Situation, job: Job) -> str:
        """The whole menu is shown, since it then stays cached, and the answer is held to the shortlist."""
        names, last, said = list(request.names), situation.last, ""
        # Given the choice, the model takes nearly anything for feedback.
        if names[0] not in (*LIKE_FEEDBACK, "revise") and request.lead_over("revise") > CLOSE_BEHIND:
            names = [name for name in names if name != "revise"]
        if last and last.kind == "draft":
            said = "Here is your draft."
            # No example can show whether a long story is a new one, or is told of the draft on the table.
            # Nor whether a remark is about the draft's own words.
            body = self.which.version_of(situation.focus).body if situation.focus else ""
            has_its_words = len(content_roots(request.text) & content_roots(body)) > 1
            is_not_far = request.lead_over("revise") < FAR_BEHIND
            may_be_feedback = names == ["start_piece"] or (has_its_words and is_not_far and names[0] != "approve")
            names += ["revise"] if may_be_feedback and "revise" in possible and "revise" not in names else []
            # A long story on another subject does no harm as a new piece, and would be lost as feedback.
            is_another_story = word_count(request.text) > LONGEST_FEEDBACK and not situation.message.reply_to
            if is_another_story and "start_piece" in possible and coverage(request.text, body) < SAME_STORY:
                return "start_piece"
        elif last and last.kind == "question":
            # The answer to "Publish it on Friday?", or to "Move it to Friday?", may well be another time.
            if asks_to_move(last) and names[0] in TALK and names_a_time(request.text):
                return MoveSend.name
            names += ["approve"] if asks_to_publish(last) and "approve" not in names and figures(request.text) else []
            said = shorten(self.context.wording_of(last).replace("*", ""), 80)
        # A transcript often has no question mark.
        if request.text.partition(" ")[0].lower() in ONLY_ASKING:
            names = [name for name in names if name in TALK or not self._changes_things(name)] or ["talk"]
        if not names[1:] or not request.text:
            return names[0]
        task = self.staff.prompts("choose", last=said, message=situation.message, text=clipped(request.text))
        return one_of(self.staff, names, "label", job, task, self.staff.prompts.examples("choose", menu=menu))

    def _changes_things(self, name: str) -> bool:
        return self.executor.registry.actions[name].effect == Effect.UNDOABLE

    def _with_arguments(self, action: type[Action], text: str, situation: Situation, job: Job) -> Action:
        required = {name: name for name, field in action.model_fields.items() if field.is_required()}
        # A second request in the message is no part of this one's feedback.
        given: dict[str, Any] = {"feedback": text} if "feedback" in action.model_fields else {}
        if "piece" in action.model_fields and action.states:
            given["piece"] = self.which.number(action, text, situation, job)
        if asks := action.asks if action.menu else required:
            prompts, agents = self.staff.prompts, list(self.roster.current().everyone)
            examples = prompts.examples("arguments", action=action.name, line=_line(action), asks=asks, agents=agents)
            fields = {name: _field(action, name, text) for name in asks}
            given |= ask_for_fields(self.staff, job, prompts("arguments", text=clipped(text)), examples, fields)
        arguments = {name: value for name, value in given.items() if value not in ("", [])}
        return self.executor.registry.build(Order(action.name, arguments)).put_right(text)

    def _act(self, action: Action, call: Call, job: Job) -> list[Reply]:
        outcome = self.executor.execute(action, call)
        if not outcome.is_material:
            return []
        speaker = call.agent.name if call.agent else ""
        if not outcome.text or not action.reads:
            return [Reply(outcome.text or NOT_FOUND, agent=speaker)]
        task = self.staff.prompts("answer", message=call.message, known=[outcome.text])
        answer = without_made_up_links(self.staff.ask(call.job or job, task, ANSWER_TOKENS), task.text)
        return [
            Reply(
                checked_answer(self.checker, answer, call.seen.read, [call.message.said], may_advise=False),
                agent=speaker,
            )
        ]

    def _talk(self, name: str, situation: Situation, call: Call, job: Job) -> list[Reply]:
        if name == "greet":
            return [Reply(GREETING)]
        if question := _asked(situation, name):
            self.executor.execute(AnswerQuestion(question=question.id, answer=name), call)
            return []
        return only_talk(self.surveyor.after_acting(situation), self.context, self.staff, call, job)


def _by_its_agent(name: str, offered: Offered, call: Call, job: Job) -> Call:
    return replace(call, job=replace(job, agent=offered[name][1]))


def _answers_an_interview(name: str, text: str, situation: Situation) -> bool:
    """No example can show that a story is the answer to the question just put."""
    piece, last = situation.focus, situation.last
    is_asked = piece and last and last.piece == piece.id and piece.state == State.ASKING and piece.brief.is_an_interview
    return bool(is_asked) and (
        name in ("start_piece", "revise", "remember", *TALK) or word_count(text) > LONGEST_REQUEST
    )


def _asked(situation: Situation, answer: str) -> Reply | None:
    """The question just put, if it takes this answer."""
    question = situation.last
    takes_it = question in situation.questions and any(answer in button.answers for button in question.buttons)
    return question if takes_it else None


def _line(action: type[Action]) -> str:
    if action.menu is not None:
        return action.menu
    is_a_services = action.tool == action.name and not action.duties and action.in_chat
    return f"wants this done: {description(action)}" if is_a_services else ""


def _field(action: type[Action], name: str, text: str) -> tuple[Any, Any]:
    """Times are held to the exact grammar, in which code does the arithmetic."""
    if pattern := small_models_forms(text).get(name):
        is_optional = not action.model_fields[name].is_required()
        return str, Field(json_schema_extra={"pattern": f"^({'now|' * is_optional}{pattern})$"})
    field = action.model_fields[name]
    return field.annotation, Field(json_schema_extra=field.json_schema_extra)
