"""Whether readers can see a post, and how to keep it from them."""

from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from integrations.sites.dates import moment_of, with_zone
from integrations.sites.pages import DATED, HIDDEN, Page, read_page, shown
from integrations.sites.site import Site, as_list, lower_keys, nested


def with_defaults(site: Site, page: Page) -> dict[str, Any]:
    """Its front matter over what the site gives to every page in its place."""
    defaults = _jekyll_defaults(site, page) if site.generator == "jekyll" else _cascade(site, page)
    return defaults | page.values


def is_hidden(site: Site, page: Page) -> bool:
    values = with_defaults(site, page)
    expiry = moment_of(values.get("expirydate") or values.get("unpublishdate"))
    render = nested(values.get("build") or values.get("_build"), "render")
    is_underscored = any(part.startswith("_") for part in page.path.parts[len(site.posts.parts) :])
    return (
        page.path.suffix == HIDDEN
        or any(is_true(values.get(key)) for key in ("draft", "hidden", "headless", "private", "unlisted"))
        or str(values.get("published")).lower() == "false"
        or render in ("never", "link", False)
        or (expiry is not None and with_zone(expiry) <= datetime.now(UTC))
        or (site.generator != "hugo" and is_underscored)
        or (site.generator == "jekyll" and not DATED.match(page.path.name))
    )


def is_true(value: Any) -> bool:
    return str(value).lower() in ("true", "yes", "1")


def path_for(site: Site, path: Path, public: bool) -> Path:
    """Astro has no drafts, and the others can be set to build theirs. Then only another name hides a post."""
    path = shown(path)
    if public:
        return path
    if site.generator == "astro" or site.setting("unpublished"):
        return path.with_name(f"_{path.name}{HIDDEN}")
    if site.setting("builddrafts") and site.setting("buildexpired"):
        return path.with_name(f".{path.name}{HIDDEN}")
    return path


def _jekyll_defaults(site: Site, page: Page) -> dict[str, Any]:
    place = page.path.relative_to(site.content).as_posix()
    kind = "posts" if "_posts" in page.path.parts else "pages"
    rules = [lower_keys(rule) for rule in as_list(site.setting("defaults"))]
    values: dict[str, Any] = {}
    for rule in sorted(rules, key=lambda rule: (len(_scope(rule)), bool(nested(rule, "scope", "type")))):
        applies = nested(rule, "scope", "type") in (None, kind) and fnmatch(place, f"{_scope(rule)}*")
        if applies and isinstance(nested(rule, "values"), dict):
            values |= rule["values"]
    return values


def _scope(rule: Any) -> str:
    return str(nested(rule, "scope", "path") or "").strip("/.")


def _cascade(site: Site, page: Page) -> dict[str, Any]:
    rules = list(as_list(site.setting("cascade")))
    parts = page.path.parts[len(site.content.parts) : -1]
    for depth in range(len(parts) + 1):
        if (index := site.content.joinpath(*parts[:depth], "_index.md")).is_file():
            rules += as_list(read_page(index).values.get("cascade"))
    values: dict[str, Any] = {}
    for rule in map(lower_keys, rules):
        target = nested(rule, "_target") or nested(rule, "target")
        fits = fnmatch("/" + "/".join([*parts, page.path.name]).lower(), str(nested(target, "path") or "*"))
        if isinstance(rule, dict) and fits and "page" in str(nested(target, "kind") or "page"):
            values |= rule
    return values
