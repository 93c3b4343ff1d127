"""Puts a post's files into the site, and takes them back if the site cannot be built with them."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from integrations.files import write_atomically
from integrations.publishers.folder_file import PostFile
from integrations.publishers.interface import Attempt, Refused
from integrations.sites.build import Build, build, program_of
from integrations.sites.pages import Page
from integrations.sites.site import Site


@dataclass(frozen=True)
class Change:
    site: Site
    file: PostFile
    # The post as it was, if this is an update.
    former: Page | None
    is_public: bool
    attempt: Attempt

    def make(self) -> tuple[str, str]:
        """Returns the page's path in the build, if it is known, and a note for the owner."""
        memo = self.attempt.memo
        if not program_of(self.site):
            self._write()
            return "", ""
        if "new_images" not in memo:
            # A later try could not tell what was there before this one. Latin-1 keeps any bytes.
            self.attempt.remember(
                new_images=[str(path) for path in self.file.images if not path.exists()],
                former=self.former.data.decode("latin-1") if self.former else None,
            )
        self._write()
        # Once it has passed, it may be committed, and is never taken back.
        if not (self.attempt.is_repeat and "built" in memo):
            self.attempt.remember(built=self._check())
        path, note = memo["built"]
        return path, note

    def _check(self) -> list[str]:
        name, built = self.site.generator.title(), build(self.site, self.file.page)
        if built.error:
            self._take_back()
            without = build(self.site, None)
            if not without.error:
                cause = built.error.rstrip(".")
                raise Refused(f"{name} cannot build the site with this change, so I took it back: {cause}. Mend that.")
            self._write()
            return ["", f"I could not check it, as {name} does not build the site without it either: {without.error}"]
        return [built.path, self._note(built)]

    def _note(self, built: Build) -> str:
        name = self.site.generator.title()
        if built.is_too_slow:
            return f"I could not check it, as {name} took too long to build the site."
        if not self.is_public:
            return f"{name} still builds a page at its address; look at the site's settings." if built.path else ""
        return "" if built.path else f"{name} built no page for it, as happens while a post's date is in the future."

    def _write(self) -> None:
        page = self.file.page
        # The images go first, so that a failure leaves no post behind.
        for path, data in self.file.images.items():
            if not path.is_file():
                write_atomically(path, data)
        is_in_place = self.former is not None and self.former.path == page.path
        if not page.path.is_file() or page.path.read_bytes() != page.data:
            write_atomically(page.path, page.data, replace=is_in_place)
        if self.former and not is_in_place:
            self.former.path.unlink(missing_ok=True)

    def _take_back(self) -> None:
        memo, path = self.attempt.memo, self.file.page.path
        added = list(map(Path, memo["new_images"]))
        if self.former:
            write_atomically(self.former.path, memo["former"].encode("latin-1"))
        if not self.former or self.former.path != path:
            added.insert(0, path)
        for file in added:
            file.unlink(missing_ok=True)
        for folder in {file.parent for file in added} - {self.site.posts}:
            with contextlib.suppress(OSError):
                folder.rmdir()
