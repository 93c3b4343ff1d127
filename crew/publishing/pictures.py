"""A version's image: a photo of the owner's if there is one, else a card with its title."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from integrations.images import Images
from memory.records import Version

# A card is drawn anew for each version. These are not.
KEPT = ("photo", "chart")


@dataclass(frozen=True)
class Pictures:
    images: Images

    def illustrated(self, version: Version, earlier: Version | None, title: str, photo: str, *, draws: bool) -> Version:
        """`title` is the one that readers will get."""
        if version.image.startswith(KEPT):
            return version
        if earlier and earlier.image.startswith(KEPT):
            return replace(version, image=earlier.image, image_alt=earlier.image_alt)
        if photo:
            return replace(version, image=photo, image_alt=title)
        if draws:
            return replace(version, image=self.images.draw_card(title), image_alt=f"The title, “{title}”")
        return replace(version, image="", image_alt="")


def with_photos(body: str, photos: Sequence[str], alt: str, closing: str) -> str:
    """At the end, but before the `closing` words of every post."""
    story = body.removesuffix(closing)
    pictures = [f"![{as_alt(alt)}](image:{photo})" for photo in photos]
    return "\n\n".join(filter(None, [story.rstrip(), *pictures, body[len(story) :]]))


def as_alt(words: str) -> str:
    return " ".join(words.replace("[", "").replace("]", "").split())
