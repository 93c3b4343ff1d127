"""A blog that is a folder of Markdown files with front matter, as Hugo builds."""

import hashlib
import itertools
import re
from pathlib import Path

import yaml

from integrations.errors import ServiceError
from integrations.files import write_atomically
from integrations.publishers.embeds import Video, with_players
from integrations.publishers.interface import Post, Receipt


class MarkdownFolder:
    def __init__(self, folder: Path, url: str) -> None:
        self._folder, self._url = folder, url

    def publish(self, post: Post) -> Receipt:
        try:
            for number in itertools.count(1):
                slug = post.slug if number == 1 else f"{post.slug}-{number}"
                path = self._folder / f"{slug}.md"
                # Hugo gives a folder of that name the same address.
                if not path.with_suffix("").exists() and _create(path, _render(post, slug)):
                    break
        except OSError as error:
            raise ServiceError(f"Cannot write to {self._folder}: {error.strerror}; check blog_folder.") from error
        return self._receipt(path)

    def update(self, post: Post, earlier: Receipt) -> Receipt:
        path = self._folder / earlier.id
        text = _render(post, path.stem)
        if not path.exists() or (
            self._receipt(path).fingerprint != earlier.fingerprint and path.read_bytes() != text.encode()
        ):
            raise ServiceError(f"{path} has been edited or moved since, and I will not overwrite that.")
        write_atomically(path, text)
        return self._receipt(path)

    def find(self, post: Post) -> Receipt | None:
        marked = (path for path in self._folder.glob("*.md") if post.marker.encode() in path.read_bytes())
        return next(map(self._receipt, marked), None)

    def _receipt(self, path: Path) -> Receipt:
        address = f"{self._url.rstrip('/')}/{path.stem}/" if self._url else str(path)
        return Receipt(address, path.name, hashlib.sha256(path.read_bytes()).hexdigest())


def _create(path: Path, text: str) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_atomically(path, text, replace=False)
    except FileExistsError:
        return False
    return True


def _render(post: Post, slug: str) -> str:
    front = {
        "title": post.title,
        "date": post.date.isoformat(timespec="seconds"),
        "slug": slug,
        "description": post.description,
        "tags": list(post.tags),
        "masthead_id": post.marker,
    }
    header = yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=10_000)

    def player(video: Video) -> str:
        # Hugo leaves raw HTML out unless told otherwise, and its own players are full width.
        return f"{{{{< {video.site} {video.id} >}}}}" if post.embed_width == "100%" else video.iframe(post.embed_width)

    return f"---\n{header}---\n\n{with_players(_disarm_shortcodes(post.body), player)}\n"


def _disarm_shortcodes(body: str) -> str:
    """An unknown or unclosed shortcode fails Hugo's whole build, even inside a code fence."""

    def disarm(match: re.Match[str]) -> str:
        if match[2] is None:
            return "{\u200b{" + match[1]
        inside = match[2].removeprefix("/*").removesuffix("*/")
        return "{{" + f"{match[1]}/*{inside}*/{match[3]}" + "}}"

    return re.sub(r"\{\{([<%])(?:((?:(?!\{\{).)*?)([>%])\}\})?", disarm, body)
