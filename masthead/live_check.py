"""Tries each service that is set up. Nothing is sent to anyone, and nothing is changed."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel

from crew.team.failures import explain
from crew.team.outside import Server
from crew.team.prompting import Prompt
from crew.team.roster import Agent
from crew.team.staff import Job
from crew.text.language import plural
from integrations.errors import MastheadError, ServiceError
from integrations.publishers.interface import Probeable
from integrations.web.search import Keyless, SearchEngine
from masthead import services
from masthead.settings import Tiers
from masthead.wiring import Team

ANSWER_TOKENS = 100
Probe = Callable[[], str]


@dataclass(frozen=True)
class Tried:
    service: str
    works: bool
    # What was found, or what to change.
    message: str

    def __str__(self) -> str:
        return f"{'ok' if self.works else 'problem'}: {self.service}: {self.message}"


class Colour(BaseModel):
    colour: Literal["red", "green"]


@dataclass
class Bell:
    """The one tool of a model's trial."""

    was_rung: bool = False
    descriptions: list[dict[str, Any]] = field(
        default_factory=lambda: [
            {
                "type": "function",
                "function": {
                    "name": "ring",
                    "description": "Ring the bell.",
                    "parameters": {"type": "object", "properties": {}},
                },
            }
        ]
    )

    def use(self, name: str, arguments: str) -> str:
        self.was_rung |= name == "ring"
        return "Rung."

    @property
    def was_refused(self) -> bool:
        return False

    def needs_another_call(self) -> bool:
        return False


def try_services(team: Team, *, with_keyless_search: bool = True) -> Iterator[Tried]:
    """Side by side, so that the slowest sets the time."""

    def tried(service: str, probe: Probe) -> Tried:
        try:
            return Tried(service, True, team.redact(probe()))
        except Exception as error:
            return Tried(service, False, team.redact(explain(error)))

    probes = _model_probes(team) | _service_probes(team)
    if team.web.engine and (with_keyless_search or not isinstance(team.web.engine, Keyless)):
        probes["web search"] = partial(_try_search, team.web.engine)
    with ThreadPoolExecutor(len(probes)) as pool:
        yield from pool.map(tried, probes, probes.values())


def try_telegram(token: str, environment: Mapping[str, str]) -> str:
    from telegram.error import InvalidToken, TelegramError

    from integrations.telegram.client import make_bot

    try:
        bot = asyncio.run(make_bot(token, environment.get("TELEGRAM_API_URL")).get_me())
    except InvalidToken:
        raise ServiceError("Telegram refused that token; copy TELEGRAM_BOT_TOKEN from @BotFather again.") from None
    except TelegramError:
        raise ServiceError("Telegram could not be reached; check the connection, and try again.") from None
    return f"the bot is @{bot.username}"


def _model_probes(team: Team) -> dict[str, Probe]:
    if team.models.uses_embedded:
        return {"model": lambda: "the embedded one needs no service; it is downloaded when it is first used"}
    choices = [*Tiers.model_fields, *(agent.model for agent in team.roster.current().agents if agent.model)]
    try:
        by_name = {team.models(choice).name: choice for choice in choices}
    except MastheadError as error:
        return {"model": partial(_fail, error)}
    return {f"model {name}": partial(_try_model, choice, team) for name, choice in by_name.items()}


def _fail(error: Exception) -> str:
    raise error


def _service_probes(team: Team) -> dict[str, Probe]:
    environment = team.environment
    probes: dict[str, Probe] = {}
    for name, outlet in team.outlets.items():
        if isinstance(outlet.destination, Probeable):
            probes[name] = outlet.destination.probe
    if {"SMTP_URL", "RESEND_API_KEY"} & environment.keys() and "newsletter" not in team.outlets:
        probes["newsletter"] = partial(_fail, MastheadError("It has no sender; set NEWSLETTER_FROM in .env."))
    if "TELEGRAM_BOT_TOKEN" in environment:
        probes["Telegram bot"] = partial(try_telegram, environment["TELEGRAM_BOT_TOKEN"], environment)
    if "NOTION_TOKEN" in environment:
        probes["Notion"] = team.notion.probe
    if team.cloud.url:
        probes["Nextcloud"] = team.cloud.probe
    if firecrawl := services.firecrawl(environment):
        probes["Firecrawl"] = firecrawl.probe
    if "GITHUB_TOKEN" in environment:
        probes["GitHub"] = services.github(environment).probe
    for name, server in team.registry.outside.servers.items():
        probes[f"MCP server {name}"] = partial(_try_server, server)
    return probes


def _try_model(choice: str, team: Team) -> str:
    staff, bell = team.staff, Bell()
    job = Job(Agent(name="check", role="A tester", goal="Do as you are asked.", model=choice), "check")
    question = Prompt("What colour is grass? Answer in JSON.", "check")
    staff.ask_for(Colour, job, question, ANSWER_TOKENS, system="Answer briefly.")
    staff.take_turn(job, Prompt("", "check"), [{"role": "user", "content": "Ring the bell."}], bell, ANSWER_TOKENS)
    if bell.was_rung:
        return "it keeps to a schema, and calls a tool"
    if staff.profile(job).calls_tools:
        raise ServiceError("It called no tool when asked to; use a model that can, or set model_size: small.")
    return "it keeps to a schema; it called no tool, which only a recipe's prompt would need"


def _try_search(engine: SearchEngine) -> str:
    if not (results := engine.search("weather")):
        raise ServiceError("A search for “weather” found nothing; check which engines it uses.")
    return f"a search found {plural(len(results), 'page')}"


def _try_server(server: Server) -> str:
    if server.lacks:
        raise ServiceError(f"It needs {server.lacks}.")
    return f"it has {plural(len(server.client.tools()), 'tool')}"
