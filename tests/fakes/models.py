"""A scripted model behind Anthropic's and OpenAI's streaming APIs. An unexpected call fails the test."""

import itertools
import json
import re
from dataclasses import dataclass, field

from tests.fakes.loopback import Loopback, Response

ANTHROPIC_KEYS = {
    "model",
    "max_tokens",
    "messages",
    "system",
    "tools",
    "stream",
    "output_config",
    "cache_control",
}
OVERLOADED = 'event: error\ndata: {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}\n\n'
SIGNED = {"google": {"thought_signature": "c2lnbmVk"}}
ROUTINE = {
    "colour": {"colour": "green"},
    # No ruling, which leaves every sentence to the local checks.
    "rulings": {"rulings": [], "backings": [], "errors": [], "asked_for": [], "look_ups": []},
    "grade": {"issues": [], "grade": "A"},
    "suits_channel": {"suits_channel": True, "hours_after_article": 0, "text": "I only baked on Sundays."},
    "says_it_is_off_the_beat": {"says_it_is_off_the_beat": False},
    "keep_out_of_the_post": {"keep_out_of_the_post": True},
    "interruption": {"interruption": ""},
    "questions": {"questions": ["Which flour?"]},
    "just_write": {
        "length": "not said",
        "words": 0,
        "tone": "",
        "languages": [],
        "unmentionable": [],
        "just_write": False,
    },
    "changes": {"changes": ["reword"], "part": 0, "words": 0, "facts": []},
    "sentence_is": {"sentence_is": "request"},
    "it_is": {"it_is": "new information", "wrong": "", "right": ""},
    "never_to_be_published": {"never_to_be_published": []},
    "asks_for": {"asks_for": "opinion or chat"},
    "site_tags": {"site_tags": []},
    "requests": {"requests": ["one thing"]},
    "demands": {"demands": [{"kind": "other", "words": []}]},
}


@dataclass
class Answer:
    text: str = ""
    calls: list = field(default_factory=list)
    stop: str = ""
    output_tokens: int = 50
    # Spent before the answer, out of the same limit.
    thinking_tokens: int = 0
    # How the stream ends early: "closed" cleanly, "severed", or with Anthropic's "overloaded" event.
    breaks: str = ""


def schema_of(request):
    return request.get("output_config", {}).get("format") or request.get("response_format")


def calls(name, /, **arguments):
    return Answer(calls=[(name, arguments)])


def calls_all(*answers):
    """Several tool calls in one answer."""
    return Answer(calls=[call for answer in answers for call in answer.calls])


@dataclass
class Reading:
    """The answer to the brief's call. A sentence is an instruction or an aside if it holds one of those words."""

    fields: dict
    instructions: tuple
    asides: tuple

    def __call__(self, request):
        last = request["messages"][-1]["content"]
        numbered = re.findall(r"^\d+\. (.*)", last if isinstance(last, str) else last[-1]["text"], re.M)
        fields = {"kinds": [self._kind(sentence) for sentence in numbered]} | self.fields
        # A small model is asked for the sentences themselves.
        lists = {"instructions": "instruction", "asides": "aside", "off_the_record": "off the record"}
        pairs = list(zip(numbered, fields["kinds"], strict=False))
        return fields | {name: [sentence for sentence, its in pairs if its == kind] for name, kind in lists.items()}

    def _kind(self, sentence):
        if any(words in sentence for words in self.asides):
            return "aside"
        return "instruction" if any(words in sentence for words in self.instructions) else "content"


def reading(title="Cold dough", queries=("sourdough fridge",), instructions=(), asides=(), web=(), **more):
    fields = {"title": title, "subject": "", "queries": list(queries), "web_queries": list(web)}
    return Reading(fields | more, tuple(instructions), (*asides, "buy milk"))


def wishes(**given):
    """What a model finds in the instructions for a piece."""
    return ROUTINE["just_write"] | given


def asks_for(*changes, **given):
    """What a model finds in feedback."""
    return ROUTINE["changes"] | {"changes": list(changes)} | given


def demands(kind, *words):
    """What a model finds in a standing rule."""
    return {"demands": [{"kind": kind, "words": list(words)}]}


def corrections(*sentences):
    return {"sentences": [{"number": n, "corrected": text} for n, text in enumerate(sentences, 1)]}


def rules(words, kind, excerpts=(1,), backing=None, error=None, look_up=""):
    """A checker that rules so on the sentence with those words, and finds the others in the sources."""

    def judge(task):
        lines = re.findall(r"^(\d+)\. (.*)", task.partition("<article>")[2], re.M)
        chosen = [int(n) for n, text in lines if words in text]
        sources = [int(number) for number in re.findall(r'<excerpt id="(\d+)"', task)]
        others = [{"n": int(n), "kind": "own", "excerpts": sources} for n, _ in lines if int(n) not in chosen]
        return {
            "rulings": [*others, *({"n": n, "kind": kind, "excerpts": list(excerpts)} for n in chosen)],
            "backings": [
                {"n": n, "flagged": "", "quote": "", "arithmetic": "", "is_not_literal": False} | backing
                for n in chosen
                if backing
            ],
            "errors": [{"n": n, "quote": ""} | error for n in chosen if error],
            "asked_for": [],
            "look_ups": [{"n": n, "query": look_up} for n in chosen if look_up],
        }

    return judge


def kinds(*names):
    """The answer to a nightly recipe's call."""
    return {"kinds": [{"sentence": number, "kind": name} for number, name in enumerate(names, 1)]}


class FakeModels(Loopback):
    def __init__(self):
        super().__init__()
        self.script, self.routine = [], []
        # Answers once the script has run out.
        self.otherwise = None
        # The research agent's answers. After them it finds nothing more.
        self.research = []
        # Given the checker's task, its answer.
        self.judge = None
        self._ids = itertools.count(1)
        self._thoughts = {}
        # Whose habits the chat API has: "openai", "gemini", "ollama", or nobody's in particular.
        self.server = ""
        self.ollama_context, self._loaded = 4096, []

    def will(self, *answers):
        self.script += answers

    @property
    def requests(self):
        return [request.json for request in self.received]

    def prompt(self, number=-1):
        """Everything that one request showed the model."""
        request = self.requests[number]
        return json.dumps([request.get("system"), request["messages"]], ensure_ascii=False)

    def everything_shown(self):
        return " ".join(request.body.decode() for request in [*self.received, *self.routine])

    def tools(self, number=-1):
        return [tool.get("name") or tool["function"]["name"] for tool in self.requests[number].get("tools", [])]

    def respond(self, request):
        if response := self._ollama(request) or self._refusal(request.json):
            self.received.remove(request)
            return response
        if routine := self._routine(request.body) or self._way_to_a_brief(request.json):
            self.received.remove(request)
            self.routine.append(request)
        assert routine or self.script or self.otherwise, f"unexpected model call: {request.body[-300:]}"
        answer = routine or (self.script.pop(0) if self.script else self.otherwise)
        is_a_brief = isinstance(answer, Reading) and b'"wishes":' in request.body
        answer = answer(request.json) if callable(answer) else answer
        # A large model gives its wishes with the brief.
        if is_a_brief and self.script and isinstance(self.script[0], dict) and "just_write" in self.script[0]:
            answer |= {"wishes": self.script.pop(0)}
        if isinstance(answer, Response):
            return answer
        if not isinstance(answer, Answer):
            answer = Answer(answer if isinstance(answer, str) else json.dumps(answer))
        assert request.json["stream"]
        stream = self._anthropic if request.path.startswith("/v1/messages") else self._openai
        limit = request.json.get("max_tokens") or request.json["max_completion_tokens"]
        if answer.thinking_tokens >= limit:
            answer = Answer(stop="max_tokens" if stream == self._anthropic else "length", output_tokens=limit)
        events, headers = stream(request.json, answer), {"Content-Type": "text/event-stream"}
        if answer.breaks:
            events = events[:-3] + [OVERLOADED] * (answer.breaks == "overloaded")
            headers |= {"Content-Length": 10**6} if answer.breaks == "severed" else {}
        return Response("".join(events), headers=headers)

    def _ollama(self, request):
        if not request.path.startswith("/api/"):
            return None
        if self.server != "ollama":
            return Response("Not found", 404)
        if request.path == "/api/generate":
            name = request.json["model"]
            self._loaded.append(name if ":" in name else f"{name}:latest")
            return Response({"model": name, "response": "", "done": True})
        return Response({"models": [{"model": name, "context_length": self.ollama_context} for name in self._loaded]})

    def _refusal(self, body):
        uses = [message["tool_calls"][0] for message in body["messages"] if message.get("tool_calls")]
        if body["model"].startswith("claude-haiku-4") and "effort" in body.get("output_config", {}):
            reason = "This model does not support the effort parameter."
        elif self.server == "openai" and "max_tokens" in body:
            reason = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
        elif self.server == "gemini" and any(use.get("extra_content") != SIGNED for use in uses):
            reason = "Function call is missing a thought_signature in functionCall parts."
        else:
            return None
        return Response({"error": {"type": "invalid_request_error", "message": reason}}, 400)

    def _routine(self, body):
        """These come with every piece, so a test scripts them only when it is about them."""
        scripted = self.script[0] if self.script and isinstance(self.script[0], dict) else {}
        if b"<research_request" in body:
            return self.research.pop(0) if self.research else "None"
        if b"Ring the bell." in body and not self.otherwise:
            return calls("ring")
        if b'"wishes":' in body and b'"tools":' not in body:
            return None
        if self.judge and b'"rulings":' in body:
            return self.judge(json.loads(body)["messages"][-1]["content"][-1]["text"])
        # Unscripted, a small model takes the first and likeliest.
        choice = re.search(r'"(label|post_meant|best_title)":\{"enum":\["(.*?)"', body.decode())
        if choice and choice[1] not in scripted:
            return {choice[1]: choice[2]}
        for key, answer in ROUTINE.items():
            if f'"{key}":'.encode() in body and b'"tools":' not in body and key not in scripted:
                return answer
        return None

    def _way_to_a_brief(self, request):
        """A test that scripts a brief next means that the chat turn before it starts a piece."""
        if not self.script or not isinstance(self.script[0], Reading):
            return None
        if tools := [tool.get("name") or tool["function"]["name"] for tool in request.get("tools", [])]:
            return calls("start_piece") if "start_piece" in tools else calls("hand_over", agent="writer")
        return None

    def _anthropic(self, body, answer):
        self._hold_to_anthropics_rules(body)
        signature = f"signature-{next(self._ids)}"
        self._thoughts[signature] = (body["system"], body.get("tools"), body["messages"])
        thinking = [
            {"type": "thinking_delta", "thinking": "Hm."},
            {"type": "signature_delta", "signature": signature},
        ]
        blocks = [({"type": "thinking", "thinking": "", "signature": ""}, thinking)]
        if answer.text:
            halves = answer.text[: len(answer.text) // 2], answer.text[len(answer.text) // 2 :]
            blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": half} for half in halves]))
        for name, arguments in answer.calls:
            start = {"type": "tool_use", "id": f"toolu_{next(self._ids)}", "name": name, "input": {}}
            blocks.append((start, [{"type": "input_json_delta", "partial_json": json.dumps(arguments)}]))
        usage = {"input_tokens": len(json.dumps(body)) // 4, "output_tokens": 1, "cache_read_input_tokens": 0}
        message = {"id": "msg", "type": "message", "role": "assistant", "model": body["model"], "content": []}
        events = [{"type": "message_start", "message": message | {"usage": usage}}]
        for index, (start, deltas) in enumerate(blocks):
            events.append({"type": "content_block_start", "index": index, "content_block": start})
            events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"type": "content_block_stop", "index": index})
        stop = {"stop_reason": answer.stop or ("tool_use" if answer.calls else "end_turn")}
        events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": answer.output_tokens}})
        return [f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in [*events, {"type": "message_stop"}]]

    def _hold_to_anthropics_rules(self, body):
        assert set(body) <= ANTHROPIC_KEYS
        schema = body.get("output_config", {}).get("format", {}).get("schema", {})
        for part in (schema, *schema.get("$defs", {}).values()):
            is_required = [name in part.get("required", ()) for name in part.get("properties", ())]
            assert is_required == sorted(is_required, reverse=True), "Claude may skip an optional property listed early"
        messages = body["messages"]
        assert [m["role"] for m in messages] == (["user", "assistant"] * len(messages))[: len(messages)]
        for number, message in enumerate(messages):
            blocks = message["content"]
            assert blocks and all(block.get("text", "x").strip() for block in blocks)
            for block in blocks:
                if block["type"] == "text":
                    assert set(block) - {"cache_control"} == {"type", "text"}
            if used := {block["id"] for block in blocks if block["type"] == "tool_use"}:
                assert used == {block.get("tool_use_id") for block in messages[number + 1]["content"]} - {None}
                # A thinking block is bound to everything that came before it.
                bound_to = self._thoughts[blocks[0]["signature"]]
                assert bound_to == (body["system"], body.get("tools"), messages[:number])

    def _openai(self, body, answer):
        # Tags arrive in pieces.
        deltas = [{"content": piece} for piece in re.split("(?<=<)(?=/?think>)", answer.text)]
        for index, (name, arguments) in enumerate(answer.calls):
            text = json.dumps(arguments)
            if self.server == "gemini":
                whole = {"id": f"call_{next(self._ids)}", "function": {"name": name, "arguments": text}}
                deltas.append({"tool_calls": [whole | ({} if index else {"extra_content": SIGNED})]})
                continue
            first = {
                "index": index,
                "id": f"call_{next(self._ids)}",
                "function": {"name": name, "arguments": text[:3]},
            }
            deltas += [
                {"tool_calls": [first]},
                {"tool_calls": [{"index": index, "function": {"arguments": text[3:]}}]},
            ]
        finish = answer.stop or ("tool_calls" if answer.calls and self.server != "gemini" else "stop")
        chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
        chunks.append({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 50, "total_tokens": 150}})
        return [*(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks), "data: [DONE]\n\n"]
