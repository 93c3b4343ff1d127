"""The file that a post becomes."""

import codecs
import re
from dataclasses import dataclass, replace
from pathlib import Path

from integrations.comments import with_comments_of, without_comments
from integrations.front_matter import format_of
from integrations.publishers.embeds import with_players
from integrations.publishers.folder_body import body_of
from integrations.publishers.folder_front import Front, date_of, starting_front
from integrations.publishers.interface import Post
from integrations.sites.front_edits import EMPTY
from integrations.sites.habits import Habits
from integrations.sites.pages import Page, page_of, shown
from integrations.sites.permalinks import path_of
from integrations.sites.pictures import Pictures, images_folder
from integrations.sites.site import Site
from integrations.sites.visibility import is_hidden, path_for


@dataclass(frozen=True)
class PostFile:
    page: Page
    images: dict[Path, bytes]


@dataclass(frozen=True)
class Composer:
    site: Site
    habits: Habits
    post: Post
    # Where Masthead keeps images, and where they go if that is not for the site to say.
    images: Path
    site_images: Path | None

    def new_path(self, slug: str) -> Path:
        # A dot would name a language, and generators skip what begins with an underscore.
        name = re.sub(r"[\s/\\.:*?\"<>|#%\x00-\x1f]+", "-", slug).strip("-_") or "post"
        own = Page(Path("the post"), starting_front(self.site, self.habits, self.post))
        return self.site.posts / date_of(self.post, own).strftime(self.habits.name).format(name)

    def file(self, path: Path, slug: str, former: Page | None = None) -> PostFile:
        front = self._front(shown(path), slug, former)
        if self.post.is_old and former:
            data = self._changed(former, front)
        else:
            body = body_of(self.site, self.post, front.pictures).rstrip("\n")
            data = f"{front.text(self._same_address(front, former))}\n\n{body}\n".encode()
        if former and (is_hidden(self.site, former) or not self.post.public):
            # Once a post has been edited in the site, its pictures are named by their place there.
            front.pictures.add_those_named_in(data.decode(errors="replace"))
        return PostFile(page_of(path_for(self.site, path, self.post.public), data), front.pictures.files)

    def cautions(self) -> list[str]:
        site, post = self.site, self.post
        front = self._front(self.new_path(post.slug), post.slug, None)
        own = front.own
        if post.is_old:
            retitled = replace(own, front=front.text({}))
            moves = site.root and path_of(site, own) != path_of(site, retitled)
            return (
                ["I add its address to its front matter, since this change would otherwise move it."] if moves else []
            )
        said = []
        if with_players(post.body, lambda video: "") != post.body:
            said.append("A video's address on a line of its own becomes a player.")
        if post.front_matter and (form := format_of(post.front_matter.strip())) != format_of(own.front):
            said.append(
                f"{site.generator.title()} needs YAML, so your {form.upper()} front matter is converted, "
                "without its comments."
            )
        keys = list(front.changes()) if post.front_matter else []
        if changed := [f"`{key}`" for key in keys if key in own.meta]:
            said.append(f"In your front matter I change {', '.join(changed)}.")
        if added := [f"`{key}`" for key in keys if key not in own.meta]:
            said.append(f"To your front matter I add {', '.join(added)}.")
        return said

    def _front(self, path: Path, slug: str, former: Page | None) -> Front:
        site, post = self.site, self.post
        pictures = Pictures(site, path, self.images, self.site_images or images_folder(site, self.habits, path))
        start = starting_front(site, self.habits, post)
        if post.is_old and former and former.front and not post.front_matter:
            start = former.front
        return Front(site, self.habits, post, Page(path, start), slug, pictures)

    def _same_address(self, front: Front, former: Page | None) -> dict[str, str]:
        """A new title, or a habit that the site has since taken up, must not move a post."""
        site, key = self.site, "url" if self.site.generator == "hugo" else "permalink"
        if not former or not site.root or site.generator == "astro" or front.own.key(key):
            return {}
        if is_hidden(site, former) and not former.key(key):
            return {}
        path = path_of(site, former)
        return {} if path == path_of(site, replace(front.own, front=front.text({}))) else {key: path}

    def _changed(self, former: Page, front: Front) -> bytes:
        """With the blank lines and the line ends that the file had."""
        header = front.text(self._same_address(front, former))
        if header in EMPTY.values() and not former.front:
            header = ""
        bodies = (former.body.strip(), without_comments(former.body).strip())
        is_same_body = self.post.body.replace("\r\n", "\n").strip() in bodies
        if is_same_body and header == former.front:
            return former.data
        body = former.body
        if not is_same_body:
            before, after = body[: len(body) - len(body.lstrip("\n"))], body[len(body.rstrip("\n")) :]
            new = body_of(self.site, self.post, front.pictures, former.body).replace("\r\n", "\n")
            body = before + with_comments_of(body.strip("\n"), new.strip("\n")).strip("\n") + after
        text = f"{header}\n{body}" if header else body
        if 2 * former.data.count(b"\r\n") > former.data.count(b"\n"):
            text = text.replace("\n", "\r\n")
        return text.encode("utf-8-sig" if former.data.startswith(codecs.BOM_UTF8) else "utf-8")
