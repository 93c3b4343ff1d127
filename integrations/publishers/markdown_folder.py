"""A blog that is a folder of Markdown files with front matter, as Hugo, Jekyll and Astro build."""

import contextlib
import errno
import math
import os
import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from integrations.errors import InputError
from integrations.publishers import git
from integrations.publishers.folder_archive import FolderArchive, fingerprint
from integrations.publishers.folder_change import Change
from integrations.publishers.folder_file import Composer, PostFile
from integrations.publishers.folder_findings import findings
from integrations.publishers.interface import Attempt, NotSent, OldPost, Post, Receipt, Refused
from integrations.publishers.site_addresses import Addresses, claims_of
from integrations.sites.finding import find_site
from integrations.sites.habits import MARKER, learn
from integrations.sites.pages import DATE_KEYS, POSTS, Page, post_files, read_page
from integrations.sites.permalinks import address_at, address_of
from integrations.sites.site import Generator, Site
from integrations.sites.visibility import is_hidden, path_for

DATE = re.compile(rf'(?im)^ *"?(?:{"|".join(DATE_KEYS)}|expiryDate)"? ?[:=] .*\d.*'.encode())


@dataclass(frozen=True)
class MarkdownFolder:
    # The site's root, or its folder of posts.
    folder: Path
    url: str
    generator: Generator | Literal["auto"]
    git: Literal["off", "commit", "push"]
    # Where Masthead keeps images, where the owner wants them in the site, and where they go if there is no site.
    images: Path
    site_images: Path | None
    default_images: Path
    repeatable_seconds: float = math.inf

    def listing(self) -> dict[str, str]:
        return self._archive.listing()

    def read(self, post_id: str) -> OldPost | None:
        return self._archive.read(post_id)

    def read_hidden(self, post_id: str) -> OldPost | None:
        return self._archive.read(post_id, hidden=True)

    def findings(self) -> list[str]:
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        return findings(self._composer(Post("New post", "", "", slug="new-post", date=now)), self.url)

    def cautions(self, post: Post) -> list[str]:
        try:
            return self._composer(post).cautions()
        except InputError as error:
            return [str(error)]
        except OSError as error:
            return [f"Cannot read {error.filename}: {error.strerror}."]

    def probe(self) -> str:
        try:
            posts = find_site(self.folder, self.generator).posts
            nearest = next(folder for folder in (posts, *posts.parents) if folder.exists())
        except OSError as error:
            raise Refused(f"Cannot read {error.filename}: {error.strerror}; check blog_folder.") from error
        if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
            raise Refused(f"Cannot write in {nearest}; change its permissions, or blog_folder.")
        if self.git != "off":
            git.probe(nearest, pushes=self.git == "push")
        with_git = {"off": "", "commit": " and commit", "push": ", commit and push"}[self.git]
        return f"may {'write in' if nearest == posts else 'create'} {posts}{with_git}"

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        if not attempt.earlier:
            # An old post of another blog's is a new one here, and needs the marker.
            post = replace(post, is_old=False)
        try:
            composer = self._composer(post)
            file, former = self._updated(composer, attempt.earlier) if attempt.earlier else (self._new(composer), None)
            built_path, build_note = Change(composer.site, file, former, post.public, attempt).make()
            if former and not post.public and (attempt.is_repeat or not is_hidden(composer.site, former)):
                _withdraw_images(composer.site, file)
        except InputError as error:
            raise Refused(str(error)) from error
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise NotSent(f"The disk that holds {self.folder} is full; free some space.") from error
            raise Refused(f"Cannot write {error.filename}: {error.strerror}; check the blog's folders.") from error
        site, page = composer.site, file.page
        address = address_at(site, built_path, self.url) if built_path else address_of(site, page, self.url)
        notes = [self._moved(site, post, page, former), self._hand_over(post, file, former), build_note]
        return Receipt(
            address if address.startswith("http") else str(page.path),
            page.path.relative_to(site.posts).as_posix(),
            fingerprint(page.data),
            " ".join(filter(None, notes)),
        )

    @cached_property
    def _archive(self) -> FolderArchive:
        return FolderArchive(lambda: find_site(self.folder, self.generator), self.url)

    def _composer(self, post: Post) -> Composer:
        site = find_site(self.folder, self.generator)
        site_images = self.site_images or (None if site.root else self.default_images)
        return Composer(site, learn(site), post, self.images, site_images)

    def _new(self, composer: Composer) -> PostFile:
        site, post = composer.site, composer.post
        if left := _marked(site, post.marker):
            file = composer.file(left.path, left.slug)
            if file.page.path != left.path or DATE.sub(b"", left.data) != DATE.sub(b"", file.page.data):
                raise Refused(f"{left.path} holds another text of this post, which I will not overwrite; remove it.")
            return replace(file, page=left)
        taken = Addresses(site, self.url)
        slug, number, refused = post.slug, 1, ""
        while True:
            file = composer.file(composer.new_path(slug), slug)
            _refuse_taken(taken, claims_of(file.page))
            place = taken.place_of(file.page)
            if place == refused:
                raise Refused(f"Another page has the address {place}; change this post's title.")
            refused = place if site.root and taken.has(place) else ""
            if not (refused or taken.has_slug(slug) or file.page.path.exists()):
                return file
            number += 1
            slug = f"{post.slug}-{number}"

    def _updated(self, composer: Composer, earlier: Receipt) -> tuple[PostFile, Page]:
        site, post = composer.site, composer.post
        before = site.posts / earlier.id
        after = path_for(site, before, post.public)
        refusal = Refused(
            f"{before} has been edited or moved since, and I will not overwrite that; ask me to take your edit up."
        )
        if not before.exists() and not after.exists():
            raise refusal
        # A try that was cut short may have written the new text already.
        former = replace(read_page(before if before.exists() else after), path=before)
        is_untouched = before.exists() and fingerprint(former.data) == earlier.fingerprint
        file = composer.file(before, post.slug if post.is_old else former.slug, former)
        if not is_untouched and (former.data != file.page.data or (after != before and before.exists())):
            raise refusal
        taken = Addresses(site, self.url, own=(before, after))
        had = [*claims_of(former), taken.place_of(former)]
        wanted = [*claims_of(file.page), taken.place_of(file.page)]
        _refuse_taken(taken, [address for address in wanted if address not in had])
        return file, former

    def _moved(self, site: Site, post: Post, page: Page, former: Page | None) -> str:
        if not former and post.slug and page.slug != post.slug:
            return f"Another page has the slug `{post.slug}`, so this one got `{page.slug}`."
        if not former or not post.public or is_hidden(site, former):
            return ""
        old = address_of(site, former, self.url)
        return "" if old == address_of(site, page, self.url) else f"It is no longer at {old}."

    def _hand_over(self, post: Post, file: PostFile, former: Page | None) -> str:
        """Returns what is left for the owner to do."""
        path = file.page.path
        if self.git != "off":
            files = [path, *file.images, former.path if former else path]
            git.commit(files, f"{'Publish' if post.public else 'Withdraw'} {post.title}")
        if self.git == "push":
            return git.push(path)
        if post.public:
            return "It is not online yet: build and upload your site."
        return (
            "Readers see it until you build your site into an empty folder, and upload that in place of the old."
            if former
            else ""
        )


def _marked(site: Site, marker: str) -> Page | None:
    """Left by a try that was cut short, or by one that a restored backup knows nothing of."""
    for name in post_files(site, hidden_too=True):
        with contextlib.suppress(InputError):
            page = read_page(site.posts / name)
            if marker in page.front and page.text(MARKER) == marker:
                return page
    return None


def _withdraw_images(site: Site, file: PostFile) -> None:
    """The site would go on serving them. Masthead keeps its own copies, for when the post comes back."""
    # Pages such as About are beside the posts' folder.
    pages = (site.posts.parent if site.root else site.posts).rglob("*") if file.images else ()
    others = [
        path.read_bytes() for path in pages if path.name.endswith(POSTS) and path != file.page.path and path.is_file()
    ]
    for image in file.images:
        if not any(image.name.encode() in text for text in others):
            image.unlink(missing_ok=True)


def _refuse_taken(taken: Addresses, addresses: list[str]) -> None:
    for address in filter(taken.has, addresses):
        raise Refused(f"Another page has the address {address}; change it in this post's front matter.")
