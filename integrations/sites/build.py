"""Runs a site's own generator, into a temporary folder."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from pathlib import Path

from integrations.sites.pages import Page
from integrations.sites.permalinks import path_of
from integrations.sites.site import Site

TIME_LIMIT_SECONDS = 180
# What generators leave in a site, wherever they are told to write.
LITTER = (".hugo_build.lock", "hugo_stats.json", "assets/jsconfig.json", "resources", "go.sum", "Gemfile.lock")
CACHES = (".jekyll-cache", ".jekyll-metadata", ".sass-cache", ".astro", "src/env.d.ts")
ERROR = re.compile("(?i)error|exception")
QUIET = {"ASTRO_TELEMETRY_DISABLED": "1", "ASTRO_DISABLE_UPDATE_CHECK": "true", "DO_NOT_TRACK": "1", "NO_COLOR": "1"}


@dataclass(frozen=True)
class Build:
    # The generator's own words, if it failed.
    error: str = ""
    is_too_slow: bool = False
    # Where the page is, from the site's home page. Empty if it was not built.
    path: str = ""


def program_of(site: Site) -> str | None:
    """None if the generator is not installed."""
    if site.root is None:
        return None
    if site.generator == "astro":
        return shutil.which("node") and shutil.which("astro", path=site.root / "node_modules/.bin")
    has_gems = site.generator == "jekyll" and (site.root / "Gemfile").exists()
    return shutil.which(site.generator) or (shutil.which("bundle") if has_gems else None)


def build(site: Site, page: Page | None) -> Build:
    root = site.root or site.content
    with tempfile.TemporaryDirectory(prefix="masthead-build-") as scratch, _left_as_found(root):
        output = Path(scratch, "site")
        try:
            error = _run(*_command(site, root, output), root)
        except subprocess.TimeoutExpired:
            return Build(is_too_slow=True)
        except OSError as failure:
            error = str(failure)
        return Build(error) if error or not page else Build(path=_find(site, page, output))


def _command(site: Site, root: Path, output: Path) -> tuple[list[str], dict[str, str]]:
    program = program_of(site) or site.generator
    if site.generator == "astro":
        return [program, "build", "--outDir", str(output)], {}
    if site.generator == "hugo":
        resources = output.with_name("resources")
        # Without the images that it has already processed, a build can take minutes.
        if (own := root / str(site.setting("resourcedir") or "resources")).is_dir():
            shutil.copytree(own, resources)
        return [program, "--destination", str(output)], {"HUGO_RESOURCEDIR": str(resources), "HUGO_NOBUILDLOCK": "true"}
    arguments, environment = ["build", "--destination", str(output)], {"JEKYLL_ENV": "production"}
    has_gems = (root / "Gemfile").exists() and shutil.which("bundle")
    if has_gems and (Path(program).name == "bundle" or not _run(["bundle", "exec", "jekyll", "--version"], {}, root)):
        return ["bundle", "exec", "jekyll", *arguments], environment
    return [program, *arguments], environment | {"JEKYLL_NO_BUNDLER_REQUIRE": "true"}


def _run(command: list[str], environment: dict[str, str], root: Path) -> str:
    """Returns what went wrong, or nothing."""
    with subprocess.Popen(
        command,
        cwd=root,
        env={"LANG": "C.UTF-8", **os.environ, **QUIET, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            said, complained = process.communicate(timeout=TIME_LIMIT_SECONDS)
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    if not process.returncode:
        return ""
    # Hugo may print the cause among its other output, and complain only that there was one.
    causes = [line for line in said.splitlines() if line.startswith("ERROR")]
    report = "\n".join([*causes, complained]) if ERROR.search(complained) else f"{complained}\n{said}"
    return _cause(report.replace(f"{root}/", "")) or f"exit code {process.returncode}"


def _cause(report: str) -> str:
    """Without the warnings before it, the colours, and the backtrace that Jekyll prints under a rule."""
    lines = re.sub(r"\x1b\[[\d;]*m", "", report).splitlines()
    first = next((number for number, line in enumerate(lines) if ERROR.search(line)), 0)
    words = " ".join(lines[first : first + 6]).partition("-" * 20)[0].split()
    return " ".join(words)[:500]


@contextlib.contextmanager
def _left_as_found(root: Path) -> Iterator[None]:
    absent = [root / name for name in (*LITTER, *CACHES) if not os.path.lexists(root / name)]
    kept = {path: path.read_bytes() for name in LITTER if (path := root / name).is_file()}
    try:
        yield
    finally:
        for path in absent:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif path.exists():
                path.unlink()
        for path, data in kept.items():
            if not path.exists() or path.read_bytes() != data:
                path.write_bytes(data)


def _find(site: Site, page: Page, output: Path) -> str:
    """Where the configuration says, or else where a plugin or the site's own code has put it."""
    expected = path_of(site, page)
    if any(Path(f"{output}{expected}{ending}").is_file() for ending in ("", "/index.html", ".html")):
        return expected
    title, words = _words(page.title), _words(page.body)
    shares = {}
    for file in sorted(output.rglob("*.html")):
        html = file.read_text(errors="replace") if file.is_file() else ""
        heading = re.search(r"(?s)<title[^>]*>(.*?)</title>", html)
        is_named = page.slug.lower() in (file.stem.lower(), file.parent.name.lower())
        if is_named or (heading and title and title <= _words(heading[1])):
            shares[file] = (len(words & _words(html)) / max(len(words), 1), is_named)
    best = max(shares, key=lambda file: shares[file], default=None)
    if best is None or shares[best][0] < 0.8:
        return ""
    return "/" + best.relative_to(output).as_posix().removesuffix("index.html")


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", unescape(text).lower()))
