"""One research question: Masthead against a stock hierarchical crewai crew with the same roster and tools.

Both talk to the same instant server, in another process, which takes the shortest way to the answer.
"""

import json
import multiprocessing
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from benchmarks.turns import median_seconds, serve_models
from crew import Message
from crew.tools import Tool, Use
from tests.fakes.loopback import Response
from tests.fakes.models import Answer, FakeModels, calls
from tests.owner import Owner

QUESTION = "What do my notes say about sourdough in the fridge?"
ANSWER = "Sourdough proved in the fridge for 12 to 16 hours tastes better."
ROUNDS = 30


def shortest_way(request: dict[str, Any]) -> Answer:
    if "12 to 16 hours" in json.dumps(request["messages"]):
        return Answer(ANSWER)
    if "delegate_work_to_coworker" in json.dumps(request["tools"]):
        return calls("delegate_work_to_coworker", task=QUESTION, context="", coworker="Researcher")
    return calls("search_notes", query="sourdough fridge")


class Server(FakeModels):
    def respond(self, request: Any) -> Response:
        if request.json.get("stream"):
            return super().respond(request)
        answer = shortest_way(request.json)
        uses = [
            {"id": "call", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for name, arguments in answer.calls
        ]
        message = {"role": "assistant", "content": answer.text or None, "tool_calls": uses or None}
        return Response({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})


def stock_crew(owner: Owner) -> Any:
    from crewai import LLM, Agent, Crew, Process, Task
    from crewai.tools.base_tool import Tool as StockTool

    coordinator = owner.app.team.coordinator
    llm = LLM(model="openai/gpt-4o", base_url=f"{owner.models.url}/v1", api_key="none")

    def stock(tool: Tool, agent: Any) -> StockTool:
        def run(**arguments: Any) -> str:
            return tool.run(Use(agent, Message("terminal", QUESTION)), tool.arguments(**arguments))

        return StockTool(name=tool.name, description=tool.description, args_schema=tool.arguments, func=run)

    def member(agent: Any, tools: list[Tool]) -> Agent:
        usable = [stock(tool, agent) for tool in tools if tool.in_chat and not tool.lacks]
        return Agent(role=agent.role, goal=agent.goal, backstory=agent.backstory, llm=llm, tools=usable)

    roster = coordinator.roster.current()
    manager = roster.holder("coordinate")
    members = [member(a, [coordinator.turns.tools[name] for name in a.tools]) for a in roster.agents if a != manager]
    task = Task(description=QUESTION, expected_output="The answer")
    return Crew(
        agents=members, tasks=[task], process=Process.hierarchical, manager_agent=member(manager, []), cache=False
    )


def main() -> None:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve_models, args=(theirs, Server, shortest_way), daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        owner = Owner(Path(folder), SimpleNamespace(url=ours.recv()))
        owner.configure(model_url=f"{owner.models.url}/v1", model="large", embedding_model="Xenova/all-MiniLM-L6-v2")

        def masthead() -> str:
            owner.say("/new")
            return owner.say(QUESTION).text

        # A manager keeps its delegation tools after a run, and crewai then refuses it, so the crew is built in advance.
        crews = iter([stock_crew(owner) for _ in range(ROUNDS + 1)])
        for name, ask in (("Masthead", masthead), ("Stock crew", lambda: next(crews).kickoff().raw)):
            assert ANSWER in ask()
            ours.send(True), ours.recv()
            cpu = median_seconds(ask, ROUNDS, time.process_time)
            ours.send(True)
            sizes = ours.recv()
            print(
                f"{name}: {cpu * 1000:.0f} ms of CPU, {len(sizes) / ROUNDS:.0f} calls, {sum(sizes) // ROUNDS:,} bytes"
            )
        library = owner.app.team.library
        search = median_seconds(lambda: library.search("sourdough fridge", 5), ROUNDS, time.process_time)
        print(f"Of each, the search: {search * 1000:.0f} ms")


if __name__ == "__main__":
    main()
