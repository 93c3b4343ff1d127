"""A video's address on a line of its own becomes a player."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from integrations.markdown import replace_outside_code

SITES = {
    "youtube": r"(?:(?:www\.|m\.)?youtube\.com/(?:watch\?(?:\S*&)?v=|shorts/|live/)|youtu\.be/)([\w-]{11})",
    "vimeo": r"(?:www\.)?vimeo\.com/(\d+)",
}
PLAYERS = {"youtube": "https://www.youtube-nocookie.com/embed/", "vimeo": "https://player.vimeo.com/video/"}
START = re.compile(r"[?&#](?:t|start)=(?:(\d{1,4})h)?(?:(\d{1,4})m)?(?:(\d{1,6})s?)?")
LONE_ADDRESS = re.compile(r"(?m)^https?://\S+ *(?=\r?$)")


@dataclass(frozen=True)
class Video:
    site: str
    id: str
    # In seconds.
    start: int = 0

    def iframe(self, width: str) -> str:
        style = f"width:{width};max-width:100%;aspect-ratio:16/9;border:0"
        start = (f"?start={self.start}" if self.site == "youtube" else f"#t={self.start}s") if self.start else ""
        address = f"{PLAYERS[self.site]}{self.id}{start}"
        return f'<iframe src="{address}" style="{style}" title="Video" allowfullscreen></iframe>'

    def shortcode(self) -> str:
        """Hugo's own player. Older ones take no start time, but put the id into the address as it is."""
        if not self.start:
            return f"{{{{< {self.site} {self.id} >}}}}"
        if self.site == "vimeo":
            return f'{{{{< vimeo "{self.id}#t={self.start}s&" >}}}}'
        return f'{{{{< youtube id="{self.id}?start={self.start}&" start="{self.start}" >}}}}'


def video_of(url: str) -> Video | None:
    for site, pattern in SITES.items():
        if match := re.fullmatch(rf"https?://{pattern}(?:[?&#]\S*)?", url, re.ASCII):
            hours, minutes, seconds = map(int, start.groups(0)) if (start := START.search(url)) else (0, 0, 0)
            return Video(site, match[1], 3600 * hours + 60 * minutes + seconds)
    return None


def with_players(markdown: str, player: Callable[[Video], str]) -> str:
    def embed(match: re.Match[str]) -> str:
        video = video_of(match[0].strip())
        return player(video) if video else match[0]

    return replace_outside_code(LONE_ADDRESS, embed, markdown)
