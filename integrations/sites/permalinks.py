"""A page's address, worked out as its generator would."""

import contextlib
import re
import unicodedata
from datetime import datetime
from urllib.parse import quote, urlsplit
from zoneinfo import ZoneInfo

from integrations.sites.dates import with_zone
from integrations.sites.pages import CATEGORY_KEYS, DATED, Page, shown
from integrations.sites.site import Site, as_list
from integrations.sites.visibility import with_defaults

JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
DATE_PARTS = {"year": "%Y", "month": "%m", "day": "%d"}
HUGO_DATES = {"monthname": "%B", "weekday": "%w", "weekdayname": "%A", "2006": "%Y", "06": "%y", "01": "%m", "02": "%d"}
JEKYLL_DATES = {"short_year": "%y", "short_month": "%b", "long_month": "%B", "y_day": "%j", "week": "%V"}
JEKYLL_DATES |= {"short_day": "%a", "long_day": "%A", "hour": "%H", "minute": "%M", "second": "%S"}


def path_of(site: Site, page: Page) -> str:
    """From the site's home page, which may itself have a path."""
    path = {"hugo": _hugo, "jekyll": _jekyll, "astro": _astro}[site.generator](site, page)
    return re.sub("/+", "/", f"/{path}")


def address_of(site: Site, page: Page, blog_url: str) -> str:
    """Only a path if no host is known, and empty if there is no configuration either."""
    if site.root:
        return address_at(site, path_of(site, page), blog_url)
    if not blog_url:
        return ""
    if own := page.text("url" if site.generator == "hugo" else "permalink"):
        return f"{_host(blog_url)}/{quote(own.lstrip('/'))}"
    slug = page.text("slug") or (page.slug if site.generator == "jekyll" else page.name)
    return f"{blog_url.rstrip('/')}/{quote(_urlized(site, slug) if site.generator == 'hugo' else slug)}/"


def address_at(site: Site, path: str, blog_url: str) -> str:
    """`blog_url` gives the host, and as much of its own path as the site's does not begin with."""
    path = quote(site.base_path + path, safe="/%~!$&'+,;=@:")
    given, own = [part for part in urlsplit(blog_url).path.split("/") if part], path.split("/")[1:]
    prefix = next(given[:cut] for cut in range(len(given) + 1) if given[cut:] == own[: len(given) - cut])
    if _host(blog_url) == _host(site.base) and "/".join(["", *given]) == f"{site.base_path}/{site.posts.name}":
        # It names the list of posts, and the posts themselves may be elsewhere.
        prefix = []
    return "/".join([_host(blog_url) or _host(site.base), *prefix]) + path


def _host(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme or 'https'}://{parts.netloc}" if parts.netloc else ""


def _hugo(site: Site, page: Page) -> str:
    folders = list(page.path.parts[len(site.content.parts) : -2 if page.is_bundle else -1])
    stem, _, language = shown(page.path).stem.rpartition(".")
    default = str(site.setting("defaultcontentlanguage") or "en").lower()
    is_translated = stem and (language.lower() == default or site.setting("languages", language.lower()) is not None)
    name = stem if is_translated and not page.is_bundle else page.name
    language = language.lower() if is_translated else default
    prefix = language if language != default or site.setting("defaultcontentlanguageinsubdir") else ""
    slug, section = page.text("slug"), "".join(folders[:1])
    if ":filename" in as_list(site.setting("frontmatter", "date")) and DATED.match(name):
        slug = slug or DATED.sub("", name)
    title = page.text("title")
    parts = _dates(page.date, HUGO_DATES) | {"section": section, "sections": "/".join(folders)}
    parts |= {"title": title, "slug": slug or title, "filename": name, "contentbasename": name}
    parts |= {"slugorfilename": slug or name, "slugorcontentbasename": slug or name}
    if own := str(with_defaults(site, page).get("url") or ""):
        own = _filled(own, {key: _urlized(site, value) for key, value in parts.items()})
        own = own if own.startswith("/") else f"{prefix}/{own}"
        return own if "." in own.rpartition("/")[2] else f"{own}/"
    key = section.lower() or "/"
    pattern = site.setting("permalinks", "page", key) or site.setting("permalinks", key)
    if isinstance(pattern, str):
        # Only in a pattern does Hugo take a plus for a space.
        path = _urlized(site, _filled(pattern, parts).replace("+", " "))
    else:
        path = _urlized(site, "/".join([*folders, slug or name]))
    is_ugly = site.setting("uglyurls") is True or site.setting("uglyurls", key)
    if path.endswith(".html"):
        return f"{prefix}/{path}"
    return f"{prefix}/{path.rstrip('/')}{'.html' if is_ugly else '/'}"


def _urlized(site: Site, text: str) -> str:
    if site.setting("removepathaccents"):
        text = "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
    kept = "".join(c for c in text if c.isalnum() or c in " ._/#+~-@" or unicodedata.category(c).startswith("M"))
    path = re.sub(r" *- *| +", "-", re.sub(r" +(?=/)|(?<=/) +", "", kept.strip()))
    return path if site.setting("disablepathtolower") else path.lower()


def _jekyll(site: Site, page: Page) -> str:
    values = with_defaults(site, page)
    style = str(site.setting("collections", "posts", "permalink") or site.setting("permalink") or "date")
    folders = page.path.parts[len(site.content.parts) : -1]
    if "_posts" not in folders:
        ending = "/" if JEKYLL_STYLES.get(style, style).endswith("/") or page.is_bundle else ".html"
        return str(values.get("permalink") or "/".join([*folders, "" if page.is_bundle else page.name]) + ending)
    above = [name for name in folders[: folders.index("_posts")] if name != site.setting("collections_dir")]
    own = page.words(CATEGORY_KEYS, site) or as_list(values.get("categories") or values.get("category"))
    categories = list(dict.fromkeys(str(name).lower() for name in (*above, *own)))
    parts = _dates(_in_sites_zone(site, page), JEKYLL_DATES) | {"output_ext": ".html", "collection": "posts"}
    parts |= {"categories": "/".join(categories), "slugified_categories": "/".join(map(_jekyll_slug, categories))}
    parts |= {"title": re.sub(r"[^\w.~!$&'()+,;=@]+", "-", page.slug).strip("-"), "slug": _jekyll_slug(page.slug)}
    parts["name"] = _jekyll_slug(page.name)
    return _filled(str(values.get("permalink") or JEKYLL_STYLES.get(style, style)), parts)


def _jekyll_slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()


def _in_sites_zone(site: Site, page: Page) -> datetime | None:
    """To Jekyll, a YAML time without a zone is in UTC."""
    if page.date is None or not (page.date.tzinfo or isinstance(page.values.get("date"), datetime)):
        return page.date
    with contextlib.suppress(KeyError, ValueError, OSError):
        return with_zone(page.date).astimezone(ZoneInfo(str(site.setting("timezone"))))
    return with_zone(page.date).astimezone()


def _astro(site: Site, page: Page) -> str:
    file, pages = shown(page.path).with_suffix(""), site.setting("pages")
    if pages and file.is_relative_to(pages):
        path = file.relative_to(pages).as_posix()
    else:
        name = re.sub(r"[^\w /-]", "", "/".join(file.parts[len(site.posts.parts) :]).lower()).replace(" ", "-")
        entry, dates = page.text("slug") or name.removesuffix("/index"), _dates(page.date, {})
        path = re.sub(r"\[(.*?)\]", lambda part: dates.get(part[1], entry), site.setting("route") or "[slug]")
    has_no_slash = site.setting("trailingslash") == "never" or site.setting("format") == "file"
    return f"/{path}".removesuffix("/index") + ("" if has_no_slash else "/")


def _dates(moment: datetime | None, more: dict[str, str]) -> dict[str, str]:
    moment = moment or datetime.min
    parts = {name: moment.strftime(form) for name, form in (DATE_PARTS | more).items()}
    return parts | {"i_month": str(moment.month), "i_day": str(moment.day), "yearday": str(moment.timetuple().tm_yday)}


def _filled(pattern: str, parts: dict[str, str]) -> str:
    names = "|".join(sorted(parts, key=len, reverse=True))
    return re.sub(f":({names})", lambda name: parts[name[1]], pattern)
