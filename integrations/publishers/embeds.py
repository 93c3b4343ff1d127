"""A video's address on a line of its own becomes a player."""

import re
from collections.abc import Callable
from dataclasses import dataclass

SITES = {
    "youtube": r"(?:(?:www\.|m\.)?youtube\.com/(?:watch\?(?:\S*&)?v=|shorts/|live/)|youtu\.be/)([\w-]{11})",
    "vimeo": r"(?:www\.)?vimeo\.com/(\d+)",
}
PLAYERS = {"youtube": "https://www.youtube-nocookie.com/embed/", "vimeo": "https://player.vimeo.com/video/"}


@dataclass(frozen=True)
class Video:
    site: str
    id: str

    def iframe(self, width: str) -> str:
        style = f"width:{width};max-width:100%;aspect-ratio:16/9;border:0"
        return f'<iframe src="{PLAYERS[self.site]}{self.id}" style="{style}" title="Video" allowfullscreen></iframe>'


def video_of(url: str) -> Video | None:
    for site, pattern in SITES.items():
        if match := re.fullmatch(rf"https?://{pattern}(?:[?&#]\S*)?", url, re.ASCII):
            return Video(site, match[1])
    return None


def with_players(markdown: str, player: Callable[[Video], str]) -> str:
    def embed(match: re.Match[str]) -> str:
        video = video_of(match[0].strip())
        return player(video) if video else match[0]

    return re.sub(r"(?ms)^```.*?^```|^https?://\S+ *$", embed, markdown)
