"""masthead.yaml, with MASTHEAD_<SETTING> from the environment on top."""

import difflib
import re
from collections.abc import Mapping
from datetime import tzinfo
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from crew.config.yaml_files import Commas, ConfigError, Lower, Names, YamlFile
from crew.newsroom.beat import Beat
from crew.text.language import LANGUAGES
from integrations.files import read_text
from masthead.home import Home
from masthead.mcp_settings import McpSettings


def _known_zone(name: str) -> str:
    try:
        return name and ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        spellings = {zone.lower(): zone for zone in available_timezones()}
        if zone := spellings.get(name.lower().replace(" ", "_")):
            return zone
        raise ValueError(f"there is no time zone '{name}'; use a name such as Europe/Berlin.") from None


def _spoken_language(name: str) -> str:
    """Whisper knows more languages than pieces can be written in, so any code will do, as in sw or en-GB."""
    code = re.fullmatch(r"(?i)([a-z]{2}|yue|haw)(?:[-_]\w+)?", name)
    return code[1].lower() if code else name and _language_codes([name])[0]


def _colours(names: list[str]) -> list[str]:
    from PIL import ImageColor

    for name in names:
        try:
            ImageColor.getrgb(name)
        except ValueError:
            raise ValueError(f"'{name}' is not a colour; write it as in \"#14213d\", with the quotes.") from None
    return names


def _language_codes(names: list[str]) -> list[str]:
    codes = {spelling.lower(): code for code, name in LANGUAGES.items() for spelling in (code, name)}
    if unknown := [name for name in names if name.lower() not in codes]:
        raise ValueError(f"I do not know the language '{unknown[0]}'; use one of: {', '.join(LANGUAGES)}.")
    return list(dict.fromkeys(codes[name.lower()] for name in names))


def _web_address(url: str) -> str:
    if url and not url.startswith(("http://", "https://")):
        raise ValueError(f"'{url}' is not a web address; start it with http:// or https://.")
    return url


def _folder(path: str) -> str:
    if "://" in path:
        raise ValueError(f"'{path}' is a web address; name a folder on this machine.")
    return path


Folder = Annotated[str, AfterValidator(_folder)]
Url = Annotated[str, AfterValidator(_web_address)]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(lambda v: str(v).lstrip("$"))]
SWITCHES = dict.fromkeys(("on", "yes", "true"), "auto") | dict.fromkeys(("no", "false"), "off")
Switch = BeforeValidator(lambda value: SWITCHES.get(str(value).lower(), str(value).lower()))
ModelOrOff = Annotated[
    str, AfterValidator(lambda name: "off" if name.lower() in ("off", "no", "false", "none") else name)
]


class Tiers(BaseModel):
    model_config = ConfigDict(extra="forbid")

    fast: str = ""
    writer: str = ""
    editor: str = ""


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    timezone: Annotated[str, AfterValidator(_known_zone)] = Field(
        "", description="Your time zone; the machine's if empty."
    )
    language: Annotated[str, AfterValidator(_spoken_language)] = Field(
        "", description="The language that you speak, as a code such as `en`; detected if empty."
    )
    notes_folder: Folder = Field("notes", description="Your notes.")
    never_publish: Names = Field(
        [], description="Files, folders or patterns among your notes that are withheld from the team."
    )
    blog_folder: Folder = Field("site/content/posts", description="Your site's folder, or its folder of posts.")
    blog_url: Url = Field("", description="The address under which those posts appear; the site's own if empty.")
    blog_feed: Url = Field(
        "", description="The feed of a blog that Masthead does not publish to, so that its posts are known."
    )
    blog_generator: Annotated[Literal["auto", "hugo", "jekyll", "astro"], Lower] = Field(
        "auto", description="What builds the site; `auto` goes by its configuration, and takes Hugo if there is none."
    )
    blog_images_folder: Folder = Field(
        "", description="The site's folder for images; where its posts keep theirs, if empty."
    )
    blog_git: Annotated[Literal["off", "commit", "push"], Lower] = Field(
        "off", description="Commit each post, or also push it."
    )
    paste_channels: Annotated[list[Annotated[Literal["x", "linkedin"], Lower]], Commas] = Field(
        [], description="`x`, `linkedin` or both: posts are handed to you to paste."
    )
    archive: Annotated[Literal["off", "nextcloud", "notion"], Lower] = Field(
        "off", description="Where a copy of each published text goes."
    )
    card_colours: Annotated[Names, AfterValidator(_colours)] = Field(
        ["#14213d", "#ffffff"], min_length=2, max_length=2, description="A title card's background and text."
    )
    card_font: str = Field("", description="A font file for title cards; a system font that has the letters, if empty.")
    piece_budget: Dollars = Field(0.50, description="The most that one piece may cost, in US dollars.")
    daily_budget: Dollars = Field(3.00, description="The most that one day may cost, in US dollars.")
    models: Tiers = Field(Tiers(), description="The model for each tier: `fast`, `writer` and `editor`.")
    model: str = Field("", description="The model for every tier that `models` leaves out.")
    model_url: Url = Field("", description="An OpenAI-compatible server, such as `http://localhost:11434/v1`.")
    model_size: Annotated[Literal["auto", "small", "large"], Lower] = Field(
        "auto", description="`small` tidies your words, and `large` ghostwrites; `auto` goes by the model's name."
    )
    model_context: int = Field(
        0, ge=0, description="The model's context in tokens, if it is not Claude; 0 picks a default."
    )
    embedded_model: str = Field(
        "HuggingFaceTB/SmolLM3-3B",
        description="A GGUF file, `owner/repository/file.gguf` on the hub, or a hub repository of SmolLM3 or Granite.",
    )
    speech_model: Annotated[str, Lower] = Field(
        "small", description="Whisper's size: `tiny`, `base`, `small` or `medium`."
    )
    known_names: Names = Field([], description="Spellings for the transcriber to prefer.")
    embedding_model: ModelOrOff = Field(
        "Xenova/all-MiniLM-L6-v2", description="An ONNX model on the hub, or `off` to go by words alone."
    )
    claim_model: ModelOrOff = Field(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        description="The DeBERTa-v3 model that checks meaning, or `off`.",
    )
    angles: Annotated[Literal["auto", "always", "never"], Lower] = Field(
        "auto", description="When to offer three angles first; `auto` is for a bare idea or a link."
    )
    languages: Annotated[Names, AfterValidator(_language_codes)] = Field(
        [], description="The languages that each piece is written in; the one that you used, if empty."
    )
    web_search: Annotated[Literal["auto", "off", "ddgs", "tavily", "searxng"], Switch] = Field(
        "auto", description="`auto` takes SearXNG or Tavily if one is set up, else ddgs. `off` searches nowhere."
    )
    searxng_url: Url = Field("", description="Your SearXNG server.")
    notion_parent: str = Field("", description="The link of the Notion page that new notes go under.")
    nextcloud_folder: str = Field("", description="The Nextcloud folder that is indexed; all of it if empty.")
    beat: Beat = Field(Beat(), description="What you cover: see [The newsroom](newsroom.md).")
    desk_url: Url = Field("", description="The web desk's address behind your reverse proxy.")
    mcp_servers: dict[str, McpSettings] = Field(
        {},
        validation_alias=AliasChoices("mcp_servers", "mcpservers"),
        description="MCP servers, whose tools can be given to agents: see [Outside tools](roster.md#outside-tools).",
    )
    allowed_hosts: Names = Field([], description="Private hosts whose pages may be read.")

    @property
    def zone(self) -> tzinfo:
        from tzlocal import get_localzone

        return ZoneInfo(self.timezone) if self.timezone else get_localzone()


def load_settings(home: Home, environment: Mapping[str, str]) -> Settings:
    if misnamed := home.misnamed_file():
        raise ConfigError(
            "{}, line 1: a file of this name is not read; rename it to {}, or remove it.".format(*misnamed), 1
        )
    return parse_settings(read_text(home.settings) if home.settings.exists() else "", environment)


def parse_settings(text: str, environment: Mapping[str, str]) -> Settings:
    file = YamlFile("masthead.yaml", text, keep_case_under="env")
    if colour := re.search(r"(?im)^card_colours: +(#[0-9a-f]{3,8})\b", text):
        raise file.error(("card_colours",), f"{colour[1]} starts a comment; put the colours in quotes.")
    values = {key: value for key, value in file.data.items() if value is not None}
    settings = file.read(Settings, values)
    _refuse_misspelt(environment)
    for name in Settings.model_fields:
        if override := environment.get(variable := f"MASTHEAD_{name.upper()}"):
            values[name] = override
            try:
                settings = file.read(Settings, values)
            except ConfigError as error:
                raise ConfigError(f"{variable}: {str(error).split(': ', 1)[1]}") from error
    return settings


def _refuse_misspelt(environment: Mapping[str, str]) -> None:
    """MASTHEAD_WEBSEARCH=off must not leave the search on. A name that is like no setting is somebody else's."""
    known = list(map(str.upper, Settings.model_fields))
    for name in (name.removeprefix("MASTHEAD_") for name in environment if name.startswith("MASTHEAD_")):
        if name not in known and (close := difflib.get_close_matches(name, known, 1, 0.85)):
            raise ConfigError(f"MASTHEAD_{name} is not a setting; did you mean MASTHEAD_{close[0]}?")
