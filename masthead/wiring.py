"""The one place where the objects are built and handed to each other."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from crew.agent_turn import AgentTurns
from crew.attachments import Attachments
from crew.budget import Budget
from crew.config.changes import Changes
from crew.checking.checker import Checker
from crew.checking.meaning import Meaning
from crew.coordinator import Coordinator
from crew.editorial.angles import AngleChoice
from crew.editorial.assignments import Assignments
from crew.editorial.dispatch import Dispatch
from crew.editorial.editing import Editing
from crew.editorial.pipeline import Pipeline
from crew.editorial.polishing import Polisher
from crew.editorial.research import Researcher
from crew.editorial.versions import Versions
from crew.config.home_files import ROSTER, HomeFiles
from crew.learning.corrections import Corrections
from crew.learning.forgetting import Forgetting
from crew.learning.knowledge import Knowledge
from crew.learning.nightly import NightlyLearning
from crew.learning.style_samples import StyleSamples
from crew.newsroom.curator import Curator
from crew.newsroom.desk import Newsroom
from crew.newsroom.reflector import Reflector
from crew.newsroom.scout import Scout
from crew.notices import Notices
from crew.overview import Overview
from crew.progress import Progress
from crew.prompting import Prompts
from crew.publishing.approval import Verdicts
from crew.publishing.channels import Channels
from crew.publishing.pictures import Pictures
from crew.publishing.plugins import PluginTools, PluginWrites, load_plugins
from crew.publishing.releaser import Releaser
from crew.publishing.rendering import Renderer
from crew.publishing.sends import Sends
from crew.config.reorganising import Reorganising
from crew.research.library import Library, Source
from crew.research.own_sources import ConversationSource, PublishedSource
from crew.research.web import Web
from crew.roster import RosterFile
from crew.routing.router import Router
from crew.staff import Staff
from crew.tools.desk import DeskTools
from crew.tools.nextcloud import NextcloudTools
from crew.tools.notion import NotionTools
from crew.tools.owner import OwnerTools
from crew.tools.research import ResearchTools
from cron.backups import Backups
from cron.chat import ScheduleChat
from cron.integrity import Integrity
from cron.runner import Chore, Runner
from cron.schedule import Schedule
from cron.standing_approval import StandingApprovals
from cron.upkeep import Upkeep
from cron.watch import Watch
from integrations.images import Images
from integrations.models.embeddings import Embedder
from integrations.models.hub import Notify
from integrations.notes_folder import NotesFolder
from integrations.speech.transcriber import Transcriber
from integrations.web.feeds import GitHub
from masthead import services
from masthead.destinations import answers, channel_names, destinations
from masthead.environment import Redactor
from masthead.home import Home, shipped
from masthead.models import Models
from masthead.setting_changes import SettingChanges
from masthead.settings import Settings, load_settings
from masthead.web.logins import Logins
from memory import Memory
from memory.index import Index


@dataclass(frozen=True)
class Team:
    settings: Settings
    environment: Mapping[str, str]
    web: Web
    checker: Checker
    library: Library
    coordinator: Coordinator
    pipeline: Pipeline
    releaser: Releaser
    schedule: Schedule
    newsroom: Newsroom
    budget: Budget
    logins: Logins


def build_team(home: Home, memory: Memory, environment: Mapping[str, str], notify: Notify, progress: Progress) -> Team:
    settings = load_settings(home, environment)
    zone, redact, files = settings.zone, Redactor(environment), HomeFiles(home.path, shipped)

    def notice_chat() -> str:
        paired = "TELEGRAM_OWNER_ID" in environment or memory.store.kept("telegram owner")
        return "telegram" if "TELEGRAM_BOT_TOKEN" in environment and paired else "terminal"

    # The outside world.
    models = Models(home, settings, environment, notify)
    embedder = None if settings.embedding_model.lower() == "off" else Embedder(settings.embedding_model, notify)
    transcriber = Transcriber(settings.speech_model, settings.language, notify)
    web = Web(services.pages(settings, environment), services.search_engine(settings, environment), memory.store)
    notion, cloud = services.notion(environment), services.nextcloud(settings, environment)
    outlets = destinations(home, settings, environment)
    channel_list, plugins = channel_names(settings, outlets), load_plugins(home.path / "plugins", environment)
    font = settings.card_font and str(home.resolve(settings.card_font))
    images = Images(home.data / "images", settings.card_colours[0], settings.card_colours[1], font)
    sources: list[Source] = [NotesFolder(home.resolve(settings.notes_folder))]
    sources += [ConversationSource(memory), PublishedSource(memory)]
    sources += [notion] * ("NOTION_TOKEN" in environment)
    sources += [cloud] * bool(cloud.url)

    # The agents and their tools.
    index, notices = Index(memory.store), Notices(memory.conversation, notice_chat, redact)
    library = Library(index, sources, embedder, settings.never_publish, lambda doing: progress("terminal", doing, 0))
    files_kit = NextcloudTools(cloud)
    notion_kit = NotionTools(notion, notion.name in library.sources, settings.notion_parent)
    toolkits = (
        ResearchTools(library, web),
        notion_kit,
        files_kit,
        DeskTools(memory),
        OwnerTools(library, notices),
        PluginTools(plugins),
    )
    tools = {tool.name: tool for kit in toolkits for tool in kit.tools()}
    roster = RosterFile(lambda: files.path(ROSTER), tools, memory.store, bool(channel_list))
    roster.current()
    knowledge, changes = Knowledge(files, memory.store), Changes(memory, files, zone)
    budget = Budget(memory, settings.piece_budget, settings.daily_budget, zone)
    staff = Staff(models, Prompts(home.path / "prompts"), knowledge, budget, memory.trace, memory.store, redact)
    checker = Checker(Meaning(memory.store, settings.claim_model, services.claim_model(settings, notify)))
    router, turns = Router(embedder), AgentTurns(memory, roster, staff, checker, tools)

    # A piece's life.
    renderer = Renderer(memory, lambda: knowledge.style(roster.current()).embed_width)
    channels = Channels(memory, channel_list, renderer, staff, checker, settings.blog_url)
    versions = Versions(memory, roster, knowledge, checker, staff, Pictures(images), channels)
    assignments, editing = Assignments(memory, roster, versions, budget, models.estimate), Editing(memory, versions)
    researcher = Researcher(library, web, memory.trace)
    polisher, releaser = Polisher(staff, versions), Releaser(memory, {**outlets, **plugins}, notices, answers)
    sends = Sends(memory, renderer, zone)
    pipeline = Pipeline(
        memory, roster, staff, researcher, versions, polisher, progress, settings.angles, settings.languages
    )

    # The schedule. The integrity check is itself a chore, so it is given the table before that is filled.
    chores: dict[str, Chore] = {}
    watch = Watch(Integrity(tools, chores, roster.current, models.problem_with, bool(channel_list)), changes)
    changes.foresee.append(watch.would_break)
    learning = NightlyLearning(knowledge, changes, staff)
    chores |= Upkeep(memory, learning, library, Backups(home.path, memory.store), watch, notices).chores()
    github = GitHub(environment.get("GITHUB_API_URL", "https://api.github.com"), environment.get("GITHUB_TOKEN", ""))
    scout, curator = Scout(memory, settings.beat, web, github), Curator(memory, settings.beat, staff)
    reflector = Reflector(memory, settings.beat, staff, versions, images, notices)
    newsroom = Newsroom(
        memory,
        scout,
        curator,
        reflector,
        embedder,
        assignments,
        changes,
        notices,
        lambda: datetime.fromtimestamp(time.time(), zone),
    )
    chores |= newsroom.chores()
    versions.on_first_version.append(StandingApprovals(memory, watch, renderer, budget).consider)
    schedule = Schedule(memory, watch, Runner(roster, turns, assignments, chores, notices, zone), notices, zone)

    corrections, logins = Corrections(knowledge, changes, roster), Logins(memory.store, settings.desk_url)
    command_kits = (
        Overview(memory, roster, budget),
        Verdicts(memory, renderer, zone, "archive" in outlets),
        sends,
        channels,
        PluginWrites(plugins, renderer, sends),
        assignments,
        AngleChoice(memory),
        editing,
        Reorganising(roster, changes),
        SettingChanges(changes, environment),
        ScheduleChat(schedule, router),
        newsroom,
        corrections,
        Forgetting(corrections, index),
        StyleSamples(changes, roster, staff, web),
        changes,
        watch,
        files_kit,
        logins,
    )
    coordinator = Coordinator(
        memory,
        roster,
        router,
        Attachments(memory, transcriber, images, settings.known_names, progress),
        Dispatch(memory, editing),
        turns,
        {command.name: command for kit in command_kits for command in kit.commands()},
        watch.news,
        redact,
        progress,
    )
    return Team(
        settings,
        environment,
        web,
        checker,
        library,
        coordinator,
        pipeline,
        releaser,
        schedule,
        newsroom,
        budget,
        logins,
    )
