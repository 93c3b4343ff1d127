"""Builds the blog and the channels from the settings and the environment. A new one is one more entry here."""

from collections.abc import Callable, Mapping
from urllib.parse import urlsplit

from crew.publishing.releaser import BY_HAND
from crew.config.yaml_files import ConfigError
from integrations.errors import MastheadError
from integrations.publishers.archives import NextcloudArchive, NotionArchive
from integrations.publishers.bluesky import Bluesky
from integrations.publishers.ghost import Ghost
from integrations.publishers.interface import Destination, Refused
from integrations.publishers.markdown_folder import MarkdownFolder
from integrations.publishers.mastodon import Mastodon
from integrations.publishers.newsletter import MailingList, Resend
from integrations.publishers.telegram_channel import TelegramChannel
from integrations.publishers.wordpress import WordPress
from masthead import services
from masthead.home import Home
from masthead.settings import Settings
from memory.releases import BLOG


def destinations(home: Home, settings: Settings, environment: Mapping[str, str]) -> dict[str, Destination]:
    images = home.data / "images"

    def need(*names: str) -> list[str]:
        if missing := [name for name in names if name not in environment]:
            raise ConfigError(f"{missing[0]} is missing; add it to .env.")
        return [environment[name] for name in names]

    def by_language(name: str) -> Callable[[str], str]:
        def value(language: str) -> str:
            if found := environment.get(f"{name}_{language.upper()}") or environment.get(name):
                return found
            raise Refused(f"There is no list for this language; add {name}_{language.upper()} to .env.")

        return value

    folders = (home.resolve(settings.blog_folder), home.resolve(settings.blog_images_folder))
    found: dict[str, Destination] = {
        BLOG: MarkdownFolder(
            folders[0], settings.blog_url, settings.blog_generator, settings.blog_git, images, folders[1]
        )
    }
    if "WORDPRESS_URL" in environment:
        url, user, password = need("WORDPRESS_URL", "WORDPRESS_USER", "WORDPRESS_PASSWORD")
        found[BLOG] = WordPress(url, user, password, images)
    elif "GHOST_URL" in environment:
        found[BLOG] = Ghost(environment["GHOST_URL"], need("GHOST_ADMIN_KEY")[0], images)
    if "TELEGRAM_CHANNEL" in environment:
        token, channel = need("TELEGRAM_BOT_TOKEN", "TELEGRAM_CHANNEL")
        found["telegram"] = TelegramChannel(token, environment.get("TELEGRAM_API_URL"), channel)
    if "MASTODON_URL" in environment:
        found["mastodon"] = Mastodon(*need("MASTODON_URL", "MASTODON_TOKEN"))
    if "BLUESKY_HANDLE" in environment:
        handle, password = need("BLUESKY_HANDLE", "BLUESKY_PASSWORD")
        found["bluesky"] = Bluesky(environment.get("BLUESKY_URL", "https://bsky.social"), handle, password, images)
    if "NEWSLETTER_FROM" in environment:
        sender, url = environment["NEWSLETTER_FROM"], environment.get("RESEND_API_URL", "https://api.resend.com")
        if "SMTP_URL" in environment:
            found["newsletter"] = MailingList(environment["SMTP_URL"], sender, by_language("NEWSLETTER_TO"))
        else:
            found["newsletter"] = Resend(url, need("RESEND_API_KEY")[0], sender, by_language("RESEND_SEGMENT_ID"))
    if settings.archive == "nextcloud":
        need("NEXTCLOUD_URL")
        found["archive"] = NextcloudArchive(services.nextcloud(settings, environment))
    elif settings.archive == "notion":
        need("NOTION_TOKEN")
        found["archive"] = NotionArchive(services.notion(environment), settings.notion_parent)
    return found


def channel_names(settings: Settings, found: Mapping[str, Destination]) -> list[str]:
    by_hand = [name for name in BY_HAND if name in map(str.lower, settings.paste_channels)]
    return [name for name in found if name not in (BLOG, "archive")] + by_hand


def answers(address: str) -> bool:
    """The blog's address is the owner's own, so it may be a private one."""
    from integrations.web.fetcher import Fetcher

    try:
        Fetcher([urlsplit(address).hostname or ""]).get(address)
    except MastheadError:
        return False
    return True
