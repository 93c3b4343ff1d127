"""The one place where the objects are built and handed to each other."""

import time
from collections.abc import Mapping
from datetime import datetime
from functools import partial

from crew.agent_turn import AgentTurns
from crew.attachments import Attachments
from crew.budget import Budget
from crew.checking.checker import Checker
from crew.checking.meaning import Meaning
from crew.commands import Command
from crew.config.changes import Changes
from crew.config.home_files import ROSTER, HomeFiles
from crew.config.reorganising import Reorganising
from crew.coordinator import Coordinator
from crew.editorial.angles import AngleChoice
from crew.editorial.assignments import Assignments
from crew.editorial.dispatch import Dispatch
from crew.editorial.editing import Editing
from crew.editorial.pipeline import Pipeline
from crew.editorial.polishing import Polisher
from crew.editorial.research import Researcher
from crew.editorial.screening import Screening
from crew.editorial.submissions import Submissions
from crew.editorial.versions import Versions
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
from crew.publishing.details import PostDetails
from crew.publishing.offers import Offers, Outlet
from crew.publishing.pictures import Pictures
from crew.publishing.plugins import PluginTools, PluginWrites, load_plugins
from crew.publishing.releaser import Releaser
from crew.publishing.rescheduling import Rescheduling
from crew.publishing.sends import Sends
from crew.research.indexing import Source
from crew.research.library import Library
from crew.research.own_sources import ConversationSource, PublishedSource
from crew.research.web import Web
from crew.research.withheld import Withheld
from crew.roster import RosterFile
from crew.routing.router import Router
from crew.staff import Staff
from crew.tools import Tool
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
from integrations.models.entailment import Entailment
from integrations.models.hub import Notify
from integrations.notes_folder import NotesFolder
from integrations.speech.transcriber import Transcriber
from masthead import services
from masthead.destinations import answers, outlets
from masthead.environment import Redactor
from masthead.home import Home, shipped
from masthead.models import Models
from masthead.setting_changes import SettingChanges
from masthead.setting_checks import wrong_paths
from masthead.settings import load_settings
from masthead.web.logins import Logins
from memory import Memory
from memory.index import Index
from memory.releases import ARCHIVE, BLOG


class Team:
    """Everything that one reading of the settings gives. Each part is built from the parts before it."""

    def __init__(
        self, home: Home, memory: Memory, environment: Mapping[str, str], notify: Notify, progress: Progress
    ) -> None:
        self.home, self.memory, self.environment, self.progress = home, memory, environment, progress
        self.settings = load_settings(home, environment)
        self.plugins = load_plugins(home.path / "plugins", environment)
        self.zone = self.settings.zone
        self.redact = Redactor(environment, [plugin.api.login.upper() for plugin in self.plugins.values()])
        self.files = HomeFiles(home.path, shipped)
        self.notices = Notices(memory.conversation, self._chat_for_notices, self.redact)
        self.changes = Changes(memory, self.files, self.zone)
        self._reach_outside(notify)
        self._hire_agents()
        self._set_up_pieces()
        self._set_up_schedule()
        self._set_up_chat()

    def _sources(self) -> list[Source]:
        """What is searched. A new source is one more entry here."""
        notes = NotesFolder(self.home.resolve(self.settings.notes_folder))
        sources: list[Source] = [notes, ConversationSource(self.memory), PublishedSource(self.memory)]
        if "NOTION_TOKEN" in self.environment:
            sources.append(self.notion)
        if self.cloud.url:
            sources.append(self.cloud)
        return sources

    def _tools(self) -> list[Tool]:
        """What agents may be given. A new tool is one more entry here."""
        return [
            *ResearchTools(self.library, self.web).tools(),
            *NotionTools(
                self.notion, self.withheld, "NOTION_TOKEN" in self.environment, self.settings.notion_parent
            ).tools(),
            *NextcloudTools(self.cloud, self.withheld).tools(),
            *DeskTools(self.memory).tools(),
            *OwnerTools(self.library, self.notices).tools(),
            *PluginTools(self.plugins).tools(),
        ]

    def _commands(self) -> list[Command]:
        """What code does for a message. The first that hears its phrase gets it."""
        memory, roster, changes = self.memory, self.roster, self.changes
        sends, corrections = Sends(memory, self.offers, self.zone), Corrections(self.knowledge, changes, roster)
        return [
            *Overview(memory, roster, self.budget).commands(),
            *Verdicts(memory, self.offers, self.channels, self.zone).commands(),
            *Rescheduling(memory, self.offers, self.zone).commands(),
            *sends.commands(),
            *self.channels.commands(),
            *PostDetails(memory).commands(),
            *PluginWrites(self.plugins, self.offers).commands(),
            *self.assignments.commands(),
            *Submissions(memory, roster, self.versions).commands(),
            *AngleChoice(memory).commands(),
            *self.editing.commands(),
            *Reorganising(roster, changes).commands(),
            *SettingChanges(changes, self.environment).commands(),
            *ScheduleChat(self.schedule, self.router).commands(),
            *self.newsroom.commands(),
            *corrections.commands(),
            *Forgetting(corrections, self.index).commands(),
            *StyleSamples(changes, roster, self.staff, self.web).commands(),
            *changes.commands(),
            *self.watch.commands(),
            *NextcloudTools(self.cloud, self.withheld).commands(),
            *self.logins.commands(),
        ]

    def _reach_outside(self, notify: Notify) -> None:
        home, settings, environment = self.home, self.settings, self.environment
        self.models = Models(home, settings, environment, notify)
        self.embedder = None if settings.embedding_model == "off" else Embedder(settings.embedding_model, notify)
        self.judge = None if settings.claim_model == "off" else Entailment(settings.claim_model, notify)
        self.transcriber = Transcriber(settings.speech_model, settings.language, notify)
        engine = services.search_engine(settings, environment)
        self.web = Web(services.pages(settings, environment), engine, self.memory.caches)
        self.notion, self.cloud = services.notion(environment), services.nextcloud(settings, environment)
        self.outlets = outlets(home, settings, environment)
        self.channel_names = [name for name in self.outlets if name not in (BLOG, ARCHIVE)]
        self.outlets |= {name: Outlet(plugin, plugin.api.url) for name, plugin in self.plugins.items()}
        font = settings.card_font and str(home.resolve(settings.card_font))
        self.images = Images(home.data / "images", settings.card_colours[0], settings.card_colours[1], font)

    def _hire_agents(self) -> None:
        memory, settings = self.memory, self.settings
        self.index = Index(memory.store)
        self.withheld = Withheld(
            settings.never_publish, self.home.resolve(settings.notes_folder), self.index, self.redact
        )
        indexing = partial(self.progress, "terminal", piece=0)
        self.library = Library(self.index, self._sources(), self.embedder, self.withheld, self.redact, indexing)
        self.tools = {tool.name: tool for tool in self._tools()}
        self.roster = RosterFile(partial(self.files.path, ROSTER), self.tools, memory.store, bool(self.channel_names))
        # A home whose first roster is broken cannot start.
        self.roster.current()
        self.knowledge = Knowledge(self.files, memory.store)
        self.budget = Budget(memory, settings.piece_budget, settings.daily_budget, self.zone)
        prompts = Prompts(self.home.path / "prompts")
        self.staff = Staff(self.models, prompts, self.knowledge, self.budget, memory.trace, memory.store, self.redact)
        self.checker = Checker(Meaning(memory.caches, self.judge))
        self.turns = AgentTurns(memory, self.roster, self.staff, self.checker, self.tools, self.library)

    def _set_up_pieces(self) -> None:
        memory, settings, roster, staff = self.memory, self.settings, self.roster, self.staff
        self.offers = Offers(memory, self.outlets, lambda: self.knowledge.style(roster.current()).embed_width)
        self.channels = Channels(memory, self.channel_names, self.offers, staff, self.checker, settings.blog_url)
        pictures = Pictures(self.images)
        self.versions = versions = Versions(
            memory, roster, self.knowledge, self.checker, staff, pictures, self.channels
        )
        self.assignments = Assignments(memory, roster, self.budget, self.models.estimate)
        self.editing = Editing(memory, versions)
        self.screening = Screening(memory, self.library, versions, self.notices, self.redact)
        researcher, polisher = Researcher(self.library, self.web, memory.trace), Polisher(staff, versions)
        self.pipeline = Pipeline(
            memory,
            roster,
            staff,
            researcher,
            versions,
            polisher,
            self.screening,
            self.progress,
            settings.angles,
            settings.languages,
        )
        self.releaser = Releaser(memory, self.outlets, self.notices, answers, self.screening.screen_for_release)

    def _set_up_schedule(self) -> None:
        memory, beat, staff, notices = self.memory, self.settings.beat, self.staff, self.notices
        # The integrity check is itself a chore, so it is given the table before that is filled.
        chores: dict[str, Chore] = {}
        integrity = Integrity(
            self.tools,
            chores,
            self.roster.current,
            self.models.problem_with,
            bool(self.channel_names),
            partial(wrong_paths, self.home, self.settings),
        )
        self.watch = Watch(integrity, self.changes, self.library)
        self.changes.foresee.append(self.watch.would_break)
        self.versions.on_first_version.append(StandingApprovals(memory, self.watch, self.offers, self.budget).consider)

        scout, curator = Scout(memory, beat, self.web, services.github(self.environment)), Curator(memory, beat, staff)
        reflector = Reflector(memory, beat, staff, self.versions, self.images, notices)
        self.newsroom = Newsroom(
            memory, scout, curator, reflector, self.embedder, self.assignments, self.changes, notices, self._now
        )
        learning, backups = NightlyLearning(self.knowledge, self.changes, staff), Backups(self.home.path)
        chores |= Upkeep(memory, learning, self.library, backups, self.watch, notices).chores() | self.newsroom.chores()
        runner = Runner(self.roster, self.turns, self.assignments, chores, notices, self.zone, self.screening)
        self.schedule = Schedule(memory, self.watch, runner, notices, self.zone)

    def _set_up_chat(self) -> None:
        memory, settings = self.memory, self.settings
        self.router, self.logins = Router(self.embedder), Logins(memory.store, settings.desk_url)
        self.attachments = Attachments(
            memory, self.transcriber, self.images, settings.known_names, self.progress, self.library, self.redact
        )
        self.coordinator = Coordinator(
            memory,
            self.roster,
            self.router,
            self.attachments,
            Dispatch(memory, self.editing),
            self.turns,
            {command.name: command for command in self._commands()},
            self.watch.news,
            self.redact,
            self.progress,
            self.screening,
        )

    def _chat_for_notices(self) -> str:
        paired = "TELEGRAM_OWNER_ID" in self.environment or self.memory.store.kept("telegram owner")
        return "telegram" if "TELEGRAM_BOT_TOKEN" in self.environment and paired else "terminal"

    def _now(self) -> datetime:
        return datetime.fromtimestamp(time.time(), self.zone)
