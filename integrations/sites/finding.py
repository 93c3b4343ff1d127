"""Finds the site that a folder is the root of, or holds the posts of."""

import contextlib
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal

from integrations import front_matter
from integrations.errors import InputError
from integrations.sites.pages import read_file
from integrations.sites.site import Generator, Site, as_list, lower_keys, nested

FORMATS: dict[str, front_matter.Format] = {".toml": "toml", ".yaml": "yaml", ".yml": "yaml", ".json": "json"}
SCRIPTS = (".mjs", ".js", ".ts", ".mts", ".cjs")
USUAL_NAMES = ("posts", "post", "blog", "articles")
MAX_DEPTH = 5


def find_site(folder: Path, generator: Generator | Literal["auto"]) -> Site:
    folder = Path(os.path.normpath(folder))
    readers: dict[Generator, Callable[[Path, Path], Site | None]] = {"astro": _astro, "jekyll": _jekyll, "hugo": _hugo}
    for root in (folder, *folder.parents[:MAX_DEPTH]):
        for name, reader in readers.items():
            site = reader(root, folder) if generator in ("auto", name) else None
            if site and site.posts.is_relative_to(site.content):
                return site
    return Site("hugo" if generator == "auto" else generator, folder, _content_around(folder), folder)


def _hugo(root: Path, folder: Path) -> Site | None:
    main = _existing(root, ("hugo", "config"), FORMATS)[:1]
    parts = [path for name in ("_default", "production") for path in _files_in(root / "config" / name)]
    if not main and not parts:
        return None
    config: dict[str, Any] = {}
    for path in (*main, *parts):
        values = _load(path)
        config = _merged(config, values if path.stem in ("hugo", "config") else {path.stem.lower(): values})
    language = nested(config, "languages", str(config.get("defaultcontentlanguage", "en")).lower())
    config = _merged(config, language if isinstance(language, dict) else {})
    content = root / str(config.get("contentdir", "content"))
    # Many programs have a config.toml, and base_url is Zola's.
    is_named = any(path.stem == "hugo" for path in (*main, *parts))
    if "base_url" in config or not (is_named or "baseurl" in config or content.is_dir()):
        return None
    if folder == root:
        sections = [content / str(name) for name in as_list(nested(config, "params", "mainsections"))]
        folder = _fullest(sections) or _posts_in(content) or content / "posts"
    static = root / str(next(iter(as_list(config.get("staticdir"))), "static"))
    return Site("hugo", folder, content, static, root, config, str(config.get("baseurl") or ""), (*main, *parts))


def _jekyll(root: Path, folder: Path) -> Site | None:
    files = _existing(root, ["_config"], (".yml", ".yaml", ".toml"))[:1]
    if not files:
        return None
    config = _load(files[0])
    source = root / str(config.get("source") or "")
    if folder in (root, source):
        folder = source / str(config.get("collections_dir") or "") / "_posts"
    # Hexo has the same names for its files.
    if "_posts" not in folder.parts or "new_post_name" in config:
        return None
    base = f"{str(config.get('url') or '').rstrip('/')}/{str(config.get('baseurl') or '').strip('/')}"
    return Site("jekyll", folder, source, source, root, config, base, tuple(files))


def _astro(root: Path, folder: Path) -> Site | None:
    """Its configuration is a program, of which only plain strings are read."""
    files = _existing(root, ["astro.config"], SCRIPTS)[:1]
    if not files:
        return None
    options = _strings(_script(files[0]))
    source = root / options.get("srcdir", "src")
    schemas = _existing(source, ("content.config", "content/config"), SCRIPTS)[:1]
    schema = "".join(map(_script, schemas))
    if folder == root:
        named = [root / base for base in re.findall(r"""\bbase:\s*['"`]([^'"`$]+)['"`]""", schema)]
        usual = [path for name in ("content", "data", "pages") for path in _usual(source / name)]
        known = [path for path in named if path.name in USUAL_NAMES] or named
        found = _fullest(known) or _fullest(usual) or _posts_in(source / "content")
        folder = found or next(iter(known), source / "content/blog")
    routes = _astro_routes(source / "pages", folder)
    route = routes[0].relative_to(source / "pages").with_suffix("").as_posix() if routes else f"{folder.name}/[slug]"
    config = options | {"route": route, "pages": source / "pages", "imports_images": "image()" in schema}
    base = f"{options.get('site', '').rstrip('/')}/{options.get('base', '').strip('/')}"
    static = root / options.get("publicdir", "public")
    return Site("astro", folder, root, static, root, config, base, (*files, *schemas, *routes))


def _astro_routes(pages: Path, posts: Path) -> list[Path]:
    """The pages that render one entry of a collection, the likeliest first."""
    dynamic = {path: _script(path) for path in sorted(pages.rglob("*.astro")) if "[" in str(path.relative_to(pages))}
    rendering = [path for path, text in dynamic.items() if re.search(r"\brender\(", text)]
    naming = [path for path, text in dynamic.items() if re.search(rf"""['"]{re.escape(posts.name)}['"]""", text)]
    by_slug = [path for path in naming if re.search(r"\[(\.\.\.)?(slug|id)\]", str(path))]
    return [path for path in naming if path in rendering] or by_slug or rendering


def _script(path: Path) -> str:
    return re.sub(r"(?m)^\s*//.*", "", read_file(path)[1])


def _strings(script: str) -> dict[str, str]:
    found = re.findall(r"""\b(site|base|srcDir|publicDir|trailingSlash|format):\s*['"`]([^'"`$]*)['"`]""", script)
    return {key.lower(): value for key, value in reversed(found)}


def _load(path: Path) -> dict[str, Any]:
    """A mistake in it is the generator's to report."""
    with contextlib.suppress(InputError):
        return dict(lower_keys(front_matter.load(read_file(path)[1], FORMATS[path.suffix], path.name)))
    return {}


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    both = [key for key in new if isinstance(old.get(key), dict) and isinstance(new[key], dict)]
    return old | new | {key: _merged(old[key], new[key]) for key in both}


def _existing(folder: Path, names: Iterable[str], endings: Iterable[str]) -> list[Path]:
    paths = [f"{folder}/{name}{ending}" for name in names for ending in endings]
    return list(map(Path, filter(os.path.isfile, paths)))


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix in FORMATS and path.is_file())


def _usual(parent: Path) -> list[Path]:
    return [parent / name for name in USUAL_NAMES]


def _posts_in(parent: Path) -> Path | None:
    return _fullest(_usual(parent)) or _fullest(sorted(parent.glob("[!.]*")))


def _fullest(folders: Iterable[Path]) -> Path | None:
    existing = [folder for folder in folders if folder.is_dir()]
    if len(existing) > 1:
        existing.sort(key=lambda folder: -sum(len(files) for _, _, files in os.walk(folder)))
    return next(iter(existing), None)


def _content_around(posts: Path) -> Path:
    """A page anywhere in Hugo's content or in a Jekyll site can claim an address among the posts."""
    for folder in (posts, *posts.parents[:3]):
        if folder.name in ("content", "_posts"):
            return folder if folder.name == "content" else folder.parent
    return posts
