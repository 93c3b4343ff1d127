"""The one place where the objects are built and handed to each other."""

from collections.abc import Mapping
from dataclasses import dataclass

from crew.agent_turn import AgentTurns
from crew.attachments import Attachments
from crew.budget import Budget
from crew.coordinator import Coordinator
from crew.editorial.approval import Verdicts
from crew.editorial.assignments import Assignments
from crew.editorial.dispatch import Dispatch
from crew.editorial.editing import Editing
from crew.editorial.pipeline import Pipeline
from crew.editorial.release import Releaser
from crew.editorial.research import Researcher
from crew.library import Library
from crew.overview import Overview
from crew.progress import Progress
from crew.roster import RosterFile
from crew.routing.router import Router
from crew.staff import Staff
from crew.tools.desk import DeskTools
from crew.tools.research import ResearchTools
from integrations.files import read_text
from integrations.models.embeddings import Embedder
from integrations.models.hub import Notify
from integrations.notes_folder import NotesFolder
from integrations.publishers.markdown_folder import MarkdownFolder
from integrations.speech.transcriber import Transcriber
from integrations.web.pages import Pages
from masthead.environment import Redactor
from masthead.home import Home
from masthead.models import Models
from masthead.settings import Settings, load_settings
from memory import Memory
from memory.index import Index
from memory.persona import Persona


@dataclass(frozen=True)
class Team:
    settings: Settings
    environment: Mapping[str, str]
    models: Models
    pages: Pages
    coordinator: Coordinator
    pipeline: Pipeline


def build_team(home: Home, memory: Memory, environment: Mapping[str, str], notify: Notify, progress: Progress) -> Team:
    settings = load_settings(home, environment)
    redact = Redactor(environment)
    models = Models(home, settings, environment, notify)
    embedder = None if settings.embedding_model.lower() == "off" else Embedder(settings.embedding_model, notify)
    pages = Pages(settings.allowed_hosts)
    library = Library(Index(memory.store), [NotesFolder(home.resolve(settings.notes_folder))], settings.never_publish)
    blog = MarkdownFolder(home.resolve(settings.blog_folder), settings.blog_url)
    transcriber = Transcriber(settings.speech_model, settings.language, notify)

    tools = {tool.name: tool for kit in (ResearchTools(library, pages), DeskTools(memory)) for tool in kit.tools()}
    roster = RosterFile(home.roster, tools, memory.store)
    roster.current()
    budget = Budget(memory.trace, settings.piece_budget, settings.daily_budget, settings.zone)
    staff = Staff(models, Persona(home.data, read_text), budget, memory.trace, memory.store, redact)

    assignments, editing = Assignments(memory, roster), Editing(memory)
    kits = (Overview(memory, roster, budget), Verdicts(memory), assignments, editing)
    coordinator = Coordinator(
        memory,
        roster,
        Router(embedder),
        Attachments(memory, transcriber, settings.known_names, progress),
        Dispatch(memory, editing),
        AgentTurns(memory, roster, staff, tools),
        {command.name: command for kit in kits for command in kit.commands()},
        redact,
        progress,
    )
    researcher = Researcher(library, pages, embedder, memory.trace)
    pipeline = Pipeline(memory, roster, staff, researcher, Releaser(memory, blog, settings.zone), progress)
    return Team(settings, environment, models, pages, coordinator, pipeline)
