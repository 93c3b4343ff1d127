"""An agent's turn on a small model, in two steps: a constrained choice from a shortlist, then its arguments.

Such a model reads about fifty tokens a second, so all that never changes comes first, where it stays cached.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from heapq import nlargest
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from crew.actions.action import NOTHING_CHANGED, Action, Call, Misread
from crew.actions.approving import Approve
from crew.actions.conversation import AnswerQuestion
from crew.actions.executor import Executor
from crew.actions.posts import OpenPost
from crew.actions.registry import description
from crew.actions.revising import Revise
from crew.actions.scheduling import MoveSend
from crew.actions.situation import Situation
from crew.chat.answers import NOT_FOUND, checked_answer, without_made_up_links
from crew.chat.context import Context
from crew.chat.scheduled import still_scheduled
from crew.chat.shortlist import TALK, Request, Shortlister, cuts, may_be_two, plainly_names
from crew.chat.turn import NOT_DONE
from crew.checking.checker import Checker
from crew.checking.figures import figures
from crew.checking.sentences import plain, sentences_by_line
from crew.editorial.dictation.sorting import Sorter
from crew.publishing.approval import asks_to_publish
from crew.research.posts import Posts
from crew.team.budget import OverBudget
from crew.team.prompting import Prompt
from crew.team.roster import Agent, RosterFile
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, coverage, quote_from, shorten, word_count, words
from crew.text.times import small_models_forms
from integrations.errors import InputError, MastheadError
from integrations.models.interface import ModelError
from memory.index import Entry
from memory.messages import Order, Reply
from memory.records import OPEN, Piece, State, Version

OPENING_WORDS, CLOSING_WORDS = 45, 15
ANSWER_TOKENS = 400
LONGEST_REQUEST, LONGEST_FEEDBACK = 15, 70
SAME_STORY = 0.5
# A detail for the draft is like these, and only the model can tell it from them.
LIKE_FEEDBACK = ("start_piece", "remember", "talk")
CLOSE_BEHIND, FAR_BEHIND = 0.04, 0.25
MOST_OLD_POSTS = 3
# A new piece sorts its own material.
MAY_BE_A_CONFIDENCE = ("revise", "remember", "talk")
SHORTEST_CONFIDENCE, TOLD_THERE = 12, 0.4
# Three words in a row of so many letters are a quotation.
SHORTEST_QUOTATION = 16
# The same for every agent, so that they share what is cached.
SYSTEM = "You are a blogger's editor."
GREETING = "Hello. Send me a voice note, an idea or a link, or tell me what to do with a draft."
ONLY_TALK = "I heard no request in that, so nothing was changed. If there was one, say it again on its own."
OFF_THE_RECORD = "That stays off the record, and nothing was changed. If a draft tells it, say which sentence is to go."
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
    posts: Posts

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
        has_failed = False
        for request in self._requests(situation, menu, possible, job):
            try:
                name = self._name(request, menu, possible, situation, job)
                name = "add_material" if _answers_an_interview(name, request.text, situation) else name
                if has_failed and name == Approve.name:
                    raise InputError(NOT_AS_IT_STANDS)
                replies = self._carry_out(name, request.text, offered, possible, situation, call, job)
            except (ModelError, OverBudget):
                raise
            except MastheadError as error:
                refusal = Reply(NOT_DONE) if isinstance(error, Misread) else Reply(str(error), "error")
                replies = [*([] if has_failed else still_scheduled(situation, was_read=True)), refusal]
                has_failed = True
            # At once, since the next request may change what these say.
            for reply in replies:
                self.executor.post(reply, call)
        for warning in dict.fromkeys(call.seen.warnings):
            self.executor.post(Reply(warning), call)

    def _carry_out(
        self, name: str, text: str, offered: Offered, possible: list[str], situation: Situation, call: Call, job: Job
    ) -> list[Reply]:
        if name in MAY_BE_A_CONFIDENCE and self._is_a_confidence(text, job):
            self.context.memory.conversation.take_off_the_record(call.message, [text])
            if name != Revise.name or not self._is_in_a_draft(text, situation):
                return [Reply(OFF_THE_RECORD)]
        if name in TALK:
            return self._talk(name, situation, call, job)
        registry = self.executor.registry
        may_be_old = State.PUBLISHED in registry.actions[name].states and OpenPost.name in offered
        if may_be_old and (post := self._old_post(text, situation, job)):
            opener = replace(call, job=replace(job, agent=offered[OpenPost.name][1]))
            return self._act(OpenPost(post=post.full_place), opener, job)
        if name not in possible:
            return [Reply(registry.why_not(registry.actions[name]) or NOT_POSSIBLE)]
        action, agent = offered[name]
        own_call = replace(call, job=replace(job, agent=agent))
        chosen = self._with_arguments(action, text, situation, job)
        if isinstance(chosen, Approve) and chosen.when not in ("", "now") and MoveSend.name in possible:
            # A time for a post that has one already.
            is_scheduled = any(p.id == chosen.piece and p.state == State.RELEASING for p in situation.pieces)
            chosen = MoveSend(piece=chosen.piece, when=chosen.when) if is_scheduled else chosen
        return self._act(chosen, own_call, job)

    def _is_a_confidence(self, text: str, job: Job) -> bool:
        sorter = Sorter(self.staff, job, self.shortlister.embedder)
        return word_count(text) > SHORTEST_CONFIDENCE and any(map(sorter.says_it_is_secret, sentences_by_line(text)))

    def _is_in_a_draft(self, text: str, situation: Situation) -> bool:
        """A confidence asks for a cut only if a draft tells it."""
        bodies = [self._version(piece).body for piece in Revise.candidates(situation)]
        shares = [coverage(sentence, text) for body in bodies for sentence in sentences_by_line(plain(body))]
        return max([0, *shares, *(coverage(text, body) for body in bodies)]) >= TOLD_THERE

    def _offered(self, agents: Sequence[Agent]) -> Offered:
        """Each action, with the first of the agents that may use it."""
        registry, roster = self.executor.registry, self.roster.current()
        return {action.name: (action, agent) for agent in agents[::-1] for action in registry.offered(agent, roster)}

    def _requests(self, situation: Situation, menu: dict[str, str], possible: list[str], job: Job) -> list[Request]:
        text = situation.message.text
        if not text and "start_piece" in possible:
            return [Request("", ["start_piece"], 1)]
        request = partial(self.shortlister.request, menu=menu, possible=possible)
        whole = request(text)
        if not any(may_be_two(request(first), request(second), whole) for first, second in cuts(text)):
            return [whole]
        task, examples = self.staff.prompts("arguments", text=text), self.staff.prompts.examples("splitting")
        one_or_two = (list[str], Field(json_schema_extra={"minItems": 1, "maxItems": 2}))
        parts = self._ask(job, task, examples, {"requests": one_or_two})["requests"]
        # The message itself is cut, so that no word of it is lost or changed.
        start = text.rfind(quote_from(text, parts[-1]))
        pair = [request(text[:start].strip()), request(text[start:])] if parts[1:] and 0 < start < len(text) else []
        return pair if pair and may_be_two(pair[0], pair[1], whole) else [whole]

    def _name(self, request: Request, menu: dict[str, str], possible: list[str], situation: Situation, job: Job) -> str:
        """The whole menu is shown, since it then stays cached, and the answer is held to the shortlist."""
        names, last, said = list(request.names), situation.last, ""
        # Given the choice, the model takes nearly anything for feedback.
        if names[0] not in LIKE_FEEDBACK and request.lead_over("revise") > CLOSE_BEHIND:
            names = [name for name in names if name != "revise"]
        if last and last.kind == "draft":
            said = "Here is your draft."
            # No example can show whether a long story is a new one, or is told of the draft on the table.
            # Nor whether a remark is about the draft's own words.
            body = self._version(situation.focus).body if situation.focus else ""
            has_its_words = len(content_roots(request.text) & content_roots(body)) > 1
            is_not_far = request.lead_over("revise") < FAR_BEHIND
            may_be_feedback = names == ["start_piece"] or (has_its_words and is_not_far and names[0] != "approve")
            names += ["revise"] if may_be_feedback and "revise" in possible and "revise" not in names else []
            # A long story on another subject does no harm as a new piece, and would be lost as feedback.
            is_another_story = word_count(request.text) > LONGEST_FEEDBACK and not situation.message.reply_to
            if is_another_story and "start_piece" in possible and coverage(request.text, body) < SAME_STORY:
                return "start_piece"
        elif last and last.kind == "question":
            # The answer to "Publish it on Friday?" may well be another time.
            names += ["approve"] if asks_to_publish(last) and "approve" not in names and figures(request.text) else []
            said = shorten(self.context.wording_of(last).replace("*", ""), 80)
        if not names[1:] or not request.text:
            return names[0]
        task = self.staff.prompts("choose", last=said, message=situation.message, text=_clipped(request.text))
        return self._one_of(names, "label", job, task, self.staff.prompts.examples("choose", menu=menu))

    def _one_of(self, choices: list[str], key: str, job: Job, task: Prompt, examples: list[tuple[str, str]]) -> str:
        choice: Any = Literal[tuple(choices)]
        return str(self._ask(job, task, examples, {key: (choice, ...)})[key])

    def _with_arguments(self, action: type[Action], text: str, situation: Situation, job: Job) -> Action:
        required = {name: name for name, field in action.model_fields.items() if field.is_required()}
        # A second request in the message is no part of this one's feedback.
        given: dict[str, Any] = {"feedback": text} if "feedback" in action.model_fields else {}
        if "piece" in action.model_fields and action.states:
            given["piece"] = self._piece(action, text, situation, job)
        if asks := action.asks if action.menu else required:
            prompts, agents = self.staff.prompts, list(self.roster.current().everyone)
            examples = prompts.examples("arguments", action=action.name, line=_line(action), asks=asks, agents=agents)
            fields = {name: _field(action, name, text) for name in asks}
            given |= self._ask(job, prompts("arguments", text=_clipped(text)), examples, fields)
        arguments = {name: value for name, value in given.items() if value not in ("", [])}
        return self.executor.registry.build(Order(action.name, arguments)).put_right(text)

    def _piece(self, action: type[Action], text: str, situation: Situation, job: Job) -> int | None:
        """With nothing to go by, it is left to the action, which asks the owner."""
        fitting = action.candidates(situation)
        focus = situation.focus
        on_the_table = words(self._version(focus).body) if focus else []
        named = self.shortlister.named(text, fitting, on_the_table) if len(fitting) > 1 else fitting
        quoted = [
            piece for piece in situation.pieces if piece.state in OPEN and _quotes(text, self._version(piece).body)
        ]
        is_also_in_focus = focus and _quotes(text, self._version(focus).body)
        if action is Revise and len(quoted) == 1 and not (situation.message.reply_to or is_also_in_focus):
            return quoted[0].id
        # A reply is about its own draft unless it plainly names another, and so is feedback on one just scheduled.
        is_about_the_focus = situation.message.reply_to or (
            action is Revise and focus and focus.state == State.RELEASING
        )
        others = (other for other in named if other != focus)
        if focus and is_about_the_focus and not any(plainly_names(text, f"{o.id} {o.title}") for o in others):
            return focus.id
        # If a scheduled piece is plainly meant, the action says why it cannot, and no other draft is changed.
        scheduled = [piece for piece in situation.pieces if piece.state == State.RELEASING and piece not in fitting]
        named = [piece for piece in scheduled if len(content_roots(text) & content_roots(piece.title)) > 1] or named
        in_focus = [piece for piece in fitting if piece == situation.focus]
        by_subject = [] if named else self._by_subject(text, fitting, in_focus)
        if in_focus and situation.last and situation.last.kind == "draft":
            by_subject = [piece for piece in by_subject if plainly_names(text, self._subject(piece))]
        if by_subject:
            # Such a word may be there by chance, so the model has a say, unless a wrong guess would cost more.
            named = [*by_subject, *(in_focus if getattr(action, "may_guess", True) else ())]
            by_title = {f"{piece.title}: {shorten(self._subject(piece), 80)}": piece.id for piece in named}
        elif in_focus and all(self._speaks_of(in_focus[0], text, other.title) for other in named):
            return in_focus[0].id
        else:
            by_title = {shorten(piece.title, 60): piece.id for piece in named}
        if len(by_title) < 2:
            return named[0].id if len(named) == 1 else None
        return by_title[self._title_meant(text, list(by_title), job)]

    def _old_post(self, text: str, situation: Situation, job: Job) -> Entry | None:
        """One that has no piece yet, if the text names it by words that no piece has."""
        if situation.last and situation.last.kind == "draft":
            return None
        known = (content_roots(f"{piece.title} {self._version(piece).body}") for piece in situation.pieces)
        said = content_roots(text).difference(*known)
        self.posts.library.sync_posts()
        posts = [post for post in self.posts.everything() if post.source == "archive"]
        posts = nlargest(MOST_OLD_POSTS, posts, key=lambda post: len(said & content_roots(post.title)))
        by_title = {post.title: post for post in posts if said & content_roots(post.title)}
        titles = [*by_title, *([situation.focus.title] if situation.focus else [])]
        return by_title.get(self._title_meant(text, titles, job)) if by_title else None

    def _title_meant(self, text: str, titles: list[str], job: Job) -> str:
        if not titles[1:]:
            return titles[0]
        task = self.staff.prompts("which_piece", text=_clipped(text), titles=titles)
        return self._one_of(titles, "post_meant", job, task, self.staff.prompts.examples("which_piece"))

    def _by_subject(self, text: str, pieces: list[Piece], in_focus: list[Piece]) -> list[Piece]:
        """Those whose subject has a word of the text that the piece in focus does not have."""
        said = content_roots(text).difference(*(content_roots(self._version(piece).body) for piece in in_focus))
        return [piece for piece in pieces if piece not in in_focus and said & content_roots(self._subject(piece))]

    def _subject(self, piece: Piece) -> str:
        """A piece is still called by its first title after it has got another."""
        first = self.context.memory.pieces.version(piece, 1) if piece.version else self._version(piece)
        return f"{self.context.screening.cleaned(piece, first).title}. {self._version(piece).description}"

    def _version(self, piece: Piece) -> Version:
        return self.context.memory.pieces.version(piece) if piece.version else Version(piece.title, "")

    def _speaks_of(self, piece: Piece, text: str, title: str) -> bool:
        """Whether the piece itself has the words by which the text seemed to name another title."""
        shared = content_roots(text) & content_roots(title)
        return bool(shared) and shared <= content_roots(self._version(piece).body)

    def _ask(self, job: Job, task: Prompt, examples: list[tuple[str, str]], fields: dict[str, Any]) -> dict[str, Any]:
        schema: type[BaseModel] = create_model("Answer", **fields)
        return self.staff.ask_for(schema, job, task, 300, examples, SYSTEM).model_dump(mode="json")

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
        stands = still_scheduled(situation, was_read=True)
        # In answer to a mere remark, the model says that it has noted or done things.
        if situation.message.spoken and "?" not in situation.message.text:
            return [*stands, Reply(ONLY_TALK)]
        version, draft = self.context.version_in_focus(situation, call), ""
        if version and situation.focus and situation.focus.state != State.PUBLISHED:
            draft = shorten(f"{version.title}. {plain(version.body)}", self.staff.profile(job).source_characters)
        task = self.staff.prompts(
            "talk", message=call.message, known=[], draft=draft, now=f"{situation.now:%A %d %B %Y}"
        )
        answer = without_made_up_links(self.staff.ask(job, task, ANSWER_TOKENS), task.text)
        return [*stands, Reply(f"{answer}\n\n{NOTHING_CHANGED}")]


def _answers_an_interview(name: str, text: str, situation: Situation) -> bool:
    """No example can show that a story is the answer to the question just put."""
    piece, last = situation.focus, situation.last
    is_asked = piece and last and last.piece == piece.id and piece.state == State.ASKING and piece.brief.is_an_interview
    return bool(is_asked) and (
        name in ("start_piece", "revise", "remember", *TALK) or word_count(text) > LONGEST_REQUEST
    )


def _quotes(text: str, body: str) -> bool:
    said, written = words(text.lower()), " ".join(words(body.lower()))
    runs = (" ".join(said[start : start + 3]) for start in range(len(said) - 2))
    return any(len(run) >= SHORTEST_QUOTATION and run in written for run in runs)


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


def _clipped(text: str) -> str:
    said = text.split()
    is_long = len(said) > OPENING_WORDS + CLOSING_WORDS
    return " ".join([*said[:OPENING_WORDS], "…", *said[-CLOSING_WORDS:]] if is_long else said)


def _field(action: type[Action], name: str, text: str) -> tuple[Any, Any]:
    """Times are held to the exact grammar, in which code does the arithmetic."""
    if pattern := small_models_forms(text).get(name):
        is_optional = not action.model_fields[name].is_required()
        return str, Field(json_schema_extra={"pattern": f"^({'now|' * is_optional}{pattern})$"})
    field = action.model_fields[name]
    return field.annotation, Field(json_schema_extra=field.json_schema_extra)
