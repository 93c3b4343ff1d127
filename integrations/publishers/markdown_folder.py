"""A blog that is a folder of Markdown files with front matter, as Hugo, Jekyll and Astro build."""

import errno
import hashlib
import itertools
import math
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import yaml

from integrations.files import write_atomically
from integrations.publishers import git
from integrations.publishers.embeds import Video, with_players
from integrations.publishers.html import PHOTO
from integrations.publishers.interface import Attempt, NotSent, Post, Receipt, Refused

DATE = re.compile(rb"(?m)^(?:date|pubDate): .*")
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
            path = self._update(post, attempt.earlier) if attempt.earlier else self._create(post)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise NotSent(f"The disk that holds {self.folder} is full; free some space.") from error
            raise Refused(f"Cannot write {error.filename}: {error.strerror}; check the blog's folders.") from error
        if self.git != "off":
            git.commit(
                [path, *copies], f"{'Publish' if post.public else 'Withdraw'} {post.title}", push=self.git == "push"
            )
        address = f"{self.url.rstrip('/')}/{self._slug(path)}/" if self.url else str(path)
        note = "It is not online yet: build and upload your site." if self.git != "push" and post.public else ""
        return Receipt(address, path.name, _fingerprint(path), note)

    def _create(self, post: Post) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        # Left by a try that was cut short, or by one that a restored backup knows nothing of.
        for path in self.folder.glob("*.md"):
            if post.marker.encode() in (found := path.read_bytes()):
                if DATE.sub(b"", found) != DATE.sub(b"", self._render(post, self._slug(path)).encode()):
                    raise Refused(f"{path} holds another text of this post, which I will not overwrite; remove it.")
                return path
        # A folder of that name would get the same address.
        taken = {self._slug(path) for path in self.folder.iterdir()}
        for number in itertools.count(1):
            if (slug := post.slug + (f"-{number}" if number > 1 else "")) not in taken:
                path = self.folder / ((f"{post.date[:10]}-" if self.generator == "jekyll" else "") + f"{slug}.md")
                try:
                    write_atomically(path, self._render(post, slug), replace=False)
                except FileExistsError:
                    continue
                break
        return path

    def _update(self, post: Post, earlier: Receipt) -> Path:
        text = self._render(post, self._slug(path := self.folder / earlier.id))
        if not path.exists() or (_fingerprint(path) != earlier.fingerprint and path.read_bytes() != text.encode()):
            raise Refused(f"{path} has been edited or moved since, and I will not overwrite that.")
        write_atomically(path, text)
        return path

    def _slug(self, path: Path) -> str:
        return re.sub(r"^\d{4}-\d\d-\d\d-", "", path.stem) if self.generator == "jekyll" else path.stem

    def _render(self, post: Post, slug: str) -> str:
        front: dict[str, Any] = {"title": post.title, "pubDate" if self.generator == "astro" else "date": post.date}
        front |= {"slug": slug, "description": post.description, "tags": list(post.tags)}
        if post.image:
            key, image = IMAGE_KEYS[self.generator], f"/images/{post.image}"
            front[key] = [image] if self.generator == "hugo" else image
            front["image_alt"] = post.image_alt
        if not post.public:
            front |= {"published": False} if self.generator == "jekyll" else {"draft": True}
        header = yaml.safe_dump(front | {"masthead_id": post.marker}, sort_keys=False, allow_unicode=True, width=10_000)

        def player(video: Video) -> str:
            # Hugo leaves raw HTML out unless told otherwise, and its own players are full width.
            own = self.generator == "hugo" and post.embed_width == "100%"
            return f"{{{{< {video.site} {video.id} >}}}}" if own else video.iframe(post.embed_width)

        body = PHOTO.sub(r"/images/\1", post.body)
        if self.generator != "astro":
            body = _without_shortcodes(body) if self.generator == "hugo" else _without_liquid(body)
        return f"---\n{header}---\n\n{with_players(body, player)}\n"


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
