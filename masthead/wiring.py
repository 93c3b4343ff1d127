"""The one place where the objects are built and handed to each other."""

import time
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from typing import cast
from urllib.parse import urlsplit

from crew.actions import nextcloud, notion
from crew.actions.catalogue import DESK_ACTIONS
from crew.actions.desk import Desk
from crew.actions.executor import Executor
from crew.actions.help import Help
from crew.actions.outside import as_action
from crew.actions.plugins import plugin_actions
from crew.actions.questions import Questions
from crew.actions.registry import Registry
from crew.chat.attachments import Attachments
from crew.chat.choice import SmallTurns
from crew.chat.context import Context
from crew.chat.coordinator import Coordinator
from crew.chat.local_images import LocalImages
from crew.chat.research_turn import ResearchTurns
from crew.chat.router import Router
from crew.chat.shortlist import Shortlister
from crew.chat.surveying import Surveyor
from crew.chat.turn import LargeTurns
from crew.chat.understanding import Understanding
from crew.chat.which_piece import WhichPiece
from crew.checking.checker import Checker
from crew.checking.meaning import Meaning
from crew.config.changes import Changes
from crew.config.home_files import ROSTER, HomeFiles
from crew.editorial.assignments import Assignments
from crew.editorial.gathering import Gatherer
from crew.editorial.pipeline import Pipeline
from crew.editorial.polishing import Polisher
from crew.editorial.research import Researcher
from crew.editorial.reviewing import Reviewers
from crew.editorial.revision import Reviser
from crew.editorial.screening import Screening
from crew.editorial.versions import Versions
from crew.editorial.vetting import Vetting
from crew.learning.corrections import Corrections
from crew.learning.forgetting import Forgetting
from crew.learning.from_edits import EditLearning
from crew.learning.knowledge import Knowledge
from crew.learning.nightly import NightlyLearning
from crew.newsroom.curator import Curator
from crew.newsroom.reflector import Reflector
from crew.newsroom.scout import Scout
from crew.newsroom.stories import Newsroom
from crew.publishing.approval import Approvals
from crew.publishing.channels import Channels
from crew.publishing.missed import MissedTimes
from crew.publishing.offers import Offers, Outlet
from crew.publishing.pictures import Pictures
from crew.publishing.plugins import load_plugins
from crew.publishing.releaser import Releaser
from crew.research.indexing import Source
from crew.research.library import Library
from crew.research.own_sources import ArchiveSource, ConversationSource, PublishedSource
from crew.research.posts import Posts
from crew.research.web import Web
from crew.research.withheld import Withheld
from crew.team.budget import Budget
from crew.team.notices import Notices
from crew.team.outside import Outside
from crew.team.progress import Progress
from crew.team.prompting import Prompts
from crew.team.roster import RosterFile
from crew.team.staff import Staff
from cron import actions as schedule_actions
from cron import recipe_actions, upkeep
from cron.backups import Backups
from cron.foresight import Foresight
from cron.integrity import Integrity
from cron.runner import Runner
from cron.schedule import Schedule
from cron.standing_approval import StandingApprovals
from cron.timetable import Timetable
from cron.watch import Watch
from integrations.images import Images
from integrations.models.embeddings import Embedder
from integrations.models.entailment import Entailment
from integrations.models.hub import Notify
from integrations.notes_folder import NotesFolder
from integrations.publishers.feed_archive import FeedArchive
from integrations.publishers.interface import Blog
from integrations.publishers.markdown_folder import MarkdownFolder
from integrations.speech.transcriber import Transcriber
from integrations.web.pages import Pages
from masthead import actions as household_actions
from masthead import services
from masthead.destinations import answers, outlets
from masthead.environment import Redactor
from masthead.home import Home, shipped
from masthead.models import Models
from masthead.setting_checks import wrong_paths
from masthead.settings import load_settings
from masthead.web.logins import Logins
from memory import Memory
from memory.index import Index
from memory.messages import Message
from memory.releases import ARCHIVE, BLOG

ARCHIVE_REST_SECONDS = 600


class Team:
    """Everything that one reading of the settings gives. Each part is built from the parts before it."""

    def __init__(
        self, home: Home, memory: Memory, environment: Mapping[str, str], notify: Notify, progress: Progress
    ) -> None:
        self.home, self.memory, self.environment, self.progress = home, memory, environment, progress
        self.settings = load_settings(home, environment)
        self.plugins = load_plugins(home.path / "plugins", environment)
        self.zone = self.settings.zone
        logins = [plugin.api.login for plugin in self.plugins.values()]
        logins += [name for server in self.settings.mcp_servers.values() for name in server.secrets]
        self.redact = Redactor(environment, [name.upper() for name in logins])
        self.files = HomeFiles(home.path, shipped)
        self.notices = Notices(memory.conversation, self._chat_for_notices, self.redact)
        self._reach_outside(notify)
        self._list_actions()
        self._hire_agents()
        self._set_up_pieces()
        self._set_up_actions()
        self._set_up_chat()

    def _sources(self) -> list[Source]:
        """What is searched. A new source is one more entry here."""
        notes = NotesFolder(self.home.resolve(self.settings.notes_folder))
        sources: list[Source] = [notes, ConversationSource(self.memory), PublishedSource(self.memory)]
        blog = self.outlets[BLOG]
        rest = 0 if isinstance(blog.destination, MarkdownFolder) else ARCHIVE_REST_SECONDS
        sources.append(ArchiveSource("archive", cast(Blog, blog.destination), self.memory, blog.place, rest))
        if url := self.settings.blog_feed:
            # The address is the owner's own, so it may be a private one.
            feed = FeedArchive(url, Pages([urlsplit(url).hostname or ""]))
            sources.append(ArchiveSource("feed", feed, self.memory, url, ARCHIVE_REST_SECONDS))
        if "NOTION_TOKEN" in self.environment:
            sources.append(self.notion)
        if self.cloud.url:
            sources.append(self.cloud)
        return sources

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

    def _list_actions(self) -> None:
        plugins = plugin_actions(self.plugins)
        lacks = {action.tool: missing for action, missing in plugins.items()}
        if not self.web.engine:
            lacks["search_web"] = "web_search turned on"
        if "NOTION_TOKEN" not in self.environment:
            lacks |= {action.tool: "NOTION_TOKEN in .env" for action in notion.ACTIONS}
        if not self.cloud.url:
            login = "NEXTCLOUD_URL, NEXTCLOUD_USER and NEXTCLOUD_PASSWORD in .env"
            lacks |= {action.tool: login for action in nextcloud.ACTIONS}
        own = [
            *DESK_ACTIONS,
            *schedule_actions.ACTIONS,
            *recipe_actions.ACTIONS,
            *household_actions.ACTIONS,
            *upkeep.ACTIONS,
            Help,
        ]
        listed = self.settings.mcp_servers.items()
        servers = {name: given.server(name, self.home, self.environment) for name, given in listed}
        self.registry = Registry([*own, *plugins], lacks, Outside(servers, self.memory.store), as_action)

    def _hire_agents(self) -> None:
        memory, settings, has_channels = self.memory, self.settings, bool(self.channel_names)
        self.index = Index(memory.store)
        withheld = Withheld(settings.never_publish, self.home.resolve(settings.notes_folder), self.index, self.redact)
        indexing = partial(self.progress, "terminal", piece=0)
        self.library = Library(
            self.index, self._sources(), self.embedder, withheld, self.redact, indexing, settings.zone
        )
        self.posts = Posts(self.library)
        self.roster = RosterFile(partial(self.files.path, ROSTER), self.registry.tools, memory.store, has_channels)
        # A home whose first roster is broken cannot start.
        self.roster.current()
        paths = partial(wrong_paths, self.home, settings)
        integrity = Integrity(self.registry, self.roster.current, self.models.problem_with, has_channels, paths)
        self.router = Router(self.embedder)
        foresight = Foresight(integrity, self.router, memory)
        self.changes = Changes(memory, self.files, foresight)
        self.watch = Watch(integrity, foresight, self.changes, self.library, cast(Blog, self.outlets[BLOG].destination))
        self.knowledge = Knowledge(self.files, memory.store)
        self.budget = Budget(memory, settings.piece_budget, settings.daily_budget, self.zone)
        prompts = Prompts(self.home.path / "prompts")
        self.staff = Staff(self.models, prompts, self.knowledge, self.budget, memory.trace, memory.store, self.redact)
        self.checker = Checker(Meaning(memory.caches, self.judge))

    def _set_up_pieces(self) -> None:
        memory, settings, roster, staff, notices = self.memory, self.settings, self.roster, self.staff, self.notices
        self.offers = Offers(memory, self.outlets, lambda: self.knowledge.style(roster.current()).embed_width)
        self.channels = Channels(memory, self.channel_names, self.offers, staff, self.checker, settings.blog_url)
        self.approvals = Approvals(memory, self.offers, self.zone)
        standing = StandingApprovals(memory, self.watch, self.offers, self.budget)
        pictures = Pictures(self.images)
        self.versions = versions = Versions(
            memory,
            roster,
            self.knowledge,
            pictures,
            self.channels,
            self.approvals,
            standing.consider,
        )
        self.researcher = researcher = Researcher(self.library, self.posts, self.web, memory.trace)
        self.vetting = Vetting(memory, roster, self.knowledge, self.checker, staff, researcher)
        self.assignments = Assignments(memory, roster, self.models.estimate)
        self.screening = Screening(memory, self.library, versions, notices, self.redact)
        missed, screen = MissedTimes(memory, notices, self.zone), self.screening.screen_for_release
        self.releaser = Releaser(memory, roster, self.outlets, notices, missed, answers, screen, self._may_be_about)
        scout = Scout(memory, settings.beat, self.web, services.github(self.environment))
        curator = Curator(memory, settings.beat, staff)
        reflector = Reflector(memory, settings.beat, staff, versions, self.images, notices, self.vetting)
        self.newsroom = Newsroom(memory, scout, curator, reflector, self.embedder, self.assignments, notices, self._now)

    def _may_be_about(self, message: Message, piece: int) -> bool:
        """The coordinator is made after the releaser, which asks this."""
        return self.coordinator.may_be_about(message, piece)

    def _set_up_actions(self) -> None:
        memory, settings, roster = self.memory, self.settings, self.roster
        corrections = Corrections(self.knowledge, self.changes, roster)
        desk = Desk(
            memory=memory,
            zone=self.zone,
            roster=roster,
            registry=self.registry,
            staff=self.staff,
            budget=self.budget,
            changes=self.changes,
            library=self.library,
            posts=self.posts,
            vetting=self.vetting,
            web=self.web,
            notion=self.notion,
            notion_parent=settings.notion_parent,
            cloud=self.cloud,
            corrections=corrections,
            forgetting=Forgetting(corrections, self.index),
            offers=self.offers,
            channels=self.channels,
            approvals=self.approvals,
            assignments=self.assignments,
            versions=self.versions,
            screening=self.screening,
            newsroom=self.newsroom,
        )
        self.timetable = Timetable(memory, self.watch, self.notices, self.zone)
        self.logins = Logins(memory.store, settings.desk_url)
        planner = schedule_actions.Planner(
            memory, self.timetable, self.watch, roster, self.router, desk, lambda: self.schedule
        )
        household = household_actions.Household(self.changes, settings, self.environment, self.logins, self.library)
        learning, backups = NightlyLearning(self.knowledge, self.changes, self.staff), Backups(self.home.path)
        from_edits = EditLearning(self.knowledge, self.changes, self.staff)
        chores = upkeep.Upkeep(
            memory, learning, self.library, backups, self.watch, self.newsroom, self.notices, from_edits
        )
        works_with: dict[str, object] = {
            **{action.name: planner for action in (*schedule_actions.ACTIONS, *recipe_actions.ACTIONS)},
            **{action.name: household for action in household_actions.ACTIONS},
            **{action.name: chores for action in upkeep.ACTIONS},
            Help.name: self.registry,
        }
        self.questions = Questions(memory, self.registry)
        self.executor = Executor(
            memory, self.registry, roster, self.questions, defaultdict(lambda: desk, works_with), self.redact
        )

    def _set_up_chat(self) -> None:
        memory, roster, staff, executor = self.memory, self.roster, self.staff, self.executor
        names = self.settings.known_names
        local_images = LocalImages(self.images, self.home.resolve(self.settings.notes_folder), self.library.holds_back)
        self.attachments = Attachments(
            memory,
            self.transcriber,
            self.images,
            names,
            self.progress,
            self.library,
            self.posts,
            local_images,
            self.redact,
        )
        context = Context(memory, self.library, self.screening, self.knowledge, staff.prompts)
        large_turns = LargeTurns(executor, roster, staff, self.checker, context)
        shortlister = Shortlister(self.embedder)
        which = WhichPiece(staff, context, shortlister, self.posts)
        surveyor = Surveyor(memory, self.questions, self.zone, self.channel_names)
        self.coordinator = Coordinator(
            memory,
            roster,
            staff,
            self.attachments,
            self.screening,
            surveyor,
            Understanding(memory, self.registry, roster),
            self.router,
            executor,
            large_turns,
            SmallTurns(executor, roster, staff, self.checker, context, shortlister, which, surveyor),
            self.watch.news,
            self.progress,
        )
        research_turns = ResearchTurns(executor, roster, staff)
        self.pipeline = Pipeline(
            memory,
            roster,
            staff,
            Gatherer(memory, staff, self.researcher, self.screening, research_turns, self._now),
            self.posts,
            self.versions,
            Polisher(memory, staff, self.vetting, self.posts),
            Reviser(memory, staff, self.vetting),
            Reviewers(roster, staff, research_turns.review),
            self.screening,
            self.progress,
            self.settings.angles,
            self.settings.languages,
        )
        runner = Runner(memory, roster, executor, large_turns, self.screening, self.notices, self.zone)
        self.schedule: Schedule = Schedule(memory, self.watch, self.timetable, runner, self.notices, self.zone)

    def _chat_for_notices(self) -> str:
        paired = "TELEGRAM_OWNER_ID" in self.environment or self.memory.store.kept("telegram owner")
        return "telegram" if "TELEGRAM_BOT_TOKEN" in self.environment and paired else "terminal"

    def _now(self) -> datetime:
        return datetime.fromtimestamp(time.time(), self.zone)
