"""A blog that is a folder of Markdown files with front matter, as Hugo, Jekyll and Astro build."""

import errno
import hashlib
import itertools
import math
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import yaml

from integrations.files import is_an_editors_own, write_atomically
from integrations.publishers import git
from integrations.publishers.embeds import Video, with_players
from integrations.publishers.html import PHOTO
from integrations.publishers.interface import Attempt, NotSent, Post, Receipt, Refused
from integrations.publishers.site_addresses import DATED, taken_slugs

DATE = re.compile(rb"(?m)^(?:date|pubDate|expiryDate): .*")
# Astro has no drafts of its own, so a hidden post gets a name that it does not build.
HIDDEN_FROM_ASTRO = "_{}.draft"
IMAGE_KEYS = {"hugo": "images", "jekyll": "image", "astro": "heroImage"}


@dataclass(frozen=True)
class MarkdownFolder:
    folder: Path
    url: str
    generator: Literal["hugo", "jekyll", "astro"]
    git: Literal["off", "commit", "push"]
    # Where Masthead keeps images, and the site's folder that is served as /images.
    images: Path
    site_images: Path
    repeatable_seconds: float = math.inf

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        try:
            # The images go first, so that a failure leaves no post behind.
            copies = []
            for name in filter(None, [post.image, *PHOTO.findall(post.body)]):
                self.site_images.mkdir(parents=True, exist_ok=True)
                copies.append(Path(shutil.copyfile(self.images / name, self.site_images / name)))
            former = self.folder / attempt.earlier.id if attempt.earlier else None
            path = self._update(post, attempt.earlier) if attempt.earlier else self._create(post)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise NotSent(f"The disk that holds {self.folder} is full; free some space.") from error
            raise Refused(f"Cannot write {error.filename}: {error.strerror}; check the blog's folders.") from error
        note = "It is not online yet: build and upload your site."
        if not post.public:
            note = "Readers see it until you build and upload your site." if former else ""
        if self.git != "off":
            git.commit([path, *copies, former or path], f"{'Publish' if post.public else 'Withdraw'} {post.title}")
        if self.git == "push":
            note = git.push(path)
        if not former and self._slug(path) != post.slug:
            note = f"Another page has the slug `{post.slug}`, so this one got `{self._slug(path)}`. {note}".strip()
        address = f"{self.url.rstrip('/')}/{self._slug(path)}/" if self.url else str(path)
        return Receipt(address, path.name, _fingerprint(path), note)

    def _create(self, post: Post) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        files = [path for path in self.folder.iterdir() if path.suffix in (".md", ".draft") and _is_readable(path)]
        # Left by a try that was cut short, or by one that a restored backup knows nothing of.
        for path in files:
            if post.marker.encode() in (found := path.read_bytes()):
                if DATE.sub(b"", found) != DATE.sub(b"", self._render(post, self._slug(path)).encode()):
                    raise Refused(f"{path} holds another text of this post, which I will not overwrite; remove it.")
                return path
        taken = taken_slugs(self.folder, self.url) | {self._slug(path) for path in files}
        for number in itertools.count(1):
            if (slug := post.slug + (f"-{number}" if number > 1 else "")) not in taken:
                date = f"{post.date[:10]}-" if self.generator == "jekyll" else ""
                path = self._path(f"{date}{slug}.md", post)
                try:
                    write_atomically(path, self._render(post, slug), replace=False)
                except FileExistsError:
                    continue
                break
        return path

    def _update(self, post: Post, earlier: Receipt) -> Path:
        former = self.folder / earlier.id
        path, text = self._path(_shown_name(former), post), self._render(post, self._slug(former))
        is_written = path.exists() and path.read_bytes() == text.encode()
        is_untouched = former.exists() and _fingerprint(former) == earlier.fingerprint
        if not is_untouched and not (is_written and (path == former or not former.exists())):
            raise Refused(f"{former} has been edited or moved since, and I will not overwrite that.")
        if not is_written:
            write_atomically(path, text, replace=path == former)
        if path != former:
            former.unlink(missing_ok=True)
        return path

    def _path(self, name: str, post: Post) -> Path:
        return self.folder / (HIDDEN_FROM_ASTRO.format(name) if self.generator == "astro" and not post.public else name)

    def _slug(self, path: Path) -> str:
        stem = _shown_name(path).removesuffix(".md")
        return DATED.sub("", stem) if self.generator == "jekyll" else stem

    def _render(self, post: Post, slug: str) -> str:
        front: dict[str, Any] = {"title": post.title, "pubDate" if self.generator == "astro" else "date": post.date}
        front |= {"slug": slug, "description": post.description, "tags": list(post.tags)}
        if post.image:
            key, image = IMAGE_KEYS[self.generator], f"/images/{post.image}"
            front[key] = [image] if self.generator == "hugo" else image
            front["image_alt"] = post.image_alt
        if not post.public:
            front |= {"published": False} if self.generator == "jekyll" else {"draft": True}
        if not post.public and self.generator == "hugo":
            # A site may be set to build its drafts.
            front["expiryDate"] = post.date
        header = yaml.safe_dump(front | {"masthead_id": post.marker}, sort_keys=False, allow_unicode=True, width=10_000)

        def player(video: Video) -> str:
            # Hugo leaves raw HTML out unless told otherwise, and its own players are full width.
            own = self.generator == "hugo" and post.embed_width == "100%"
            return f"{{{{< {video.site} {video.id} >}}}}" if own else video.iframe(post.embed_width)

        body = PHOTO.sub(r"/images/\1", post.body)
        if self.generator != "astro":
            body = _without_shortcodes(body) if self.generator == "hugo" else _without_liquid(body)
        return f"---\n{header}---\n\n{with_players(body, player)}\n"


def _shown_name(path: Path) -> str:
    return path.name.removeprefix("_").removesuffix(".draft") if path.suffix == ".draft" else path.name


def _is_readable(path: Path) -> bool:
    return not is_an_editors_own(path.name) and path.is_file() and os.access(path, os.R_OK)


def _fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _without_shortcodes(body: str) -> str:
    """An unknown or unclosed shortcode fails Hugo's whole build, even inside a code fence."""

    def disarm(match: re.Match[str]) -> str:
        if match[2] is None:
            return "{\u200b{" + match[1]
        inside = match[2].removeprefix("/*").removesuffix("*/")
        return "{{" + f"{match[1]}/*{inside}*/{match[3]}" + "}}"

    return re.sub(r"\{\{([<%])(?:((?:(?!\{\{).)*?)([>%])\}\})?", disarm, body)


def _without_liquid(body: str) -> str:
    return re.sub(r"\{[{%]", lambda opener: '{{ "' + opener[0] + '" }}', body)
