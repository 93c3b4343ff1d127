"""Title cards drawn on this machine, and the owner's photos. A file is named after its content."""

import contextlib
import hashlib
import io
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from integrations.errors import InputError
from integrations.files import read_bytes

# The size that link previews use, so that one image is both the hero and the social card.
WIDTH, HEIGHT, MARGIN = 1200, 630, 90
LONGEST_SIDE = 2000
MAX_BYTES = 50_000_000
# A line may break at a space, or after any Chinese or Japanese character, but not before its punctuation.
PIECES = re.compile(r"[\u3040-\u9fff][、。，！？」]*\s*|[^\s\u3040-\u9fff]{1,48}\s*")
# Text fonts have none.
EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\ufe0f\u200d]")


@dataclass(frozen=True)
class Images:
    folder: Path
    background: str
    ink: str
    font: str

    def keep_photo(self, path: Path) -> str | None:
        """None if the file is no image. It is saved anew, which drops its metadata, such as where it was taken."""
        from PIL import Image, ImageOps, UnidentifiedImageError

        try:
            with Image.open(path, formats=["JPEG", "PNG", "WEBP", "GIF"]) as opened:
                photo = ImageOps.exif_transpose(opened).convert("RGBA")
        except (UnidentifiedImageError, FileNotFoundError):
            return None
        except (OSError, Image.DecompressionBombError) as error:
            raise InputError(f"{path.name} is damaged or far too large; save it again as a JPEG.") from error
        photo.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        return self._save(
            Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo).convert("RGB"), "photo", "jpg"
        )

    def keep_as_it_is(self, path: Path) -> str:
        """For a picture in an article. Only one that has metadata is saved anew, without it."""
        from PIL import Image, ImageOps

        data, ending = read_bytes(path, MAX_BYTES), path.suffix.lower().replace("jpeg", "jpg")[1:]
        try:
            with contextlib.nullcontext() if ending == "svg" else Image.open(path) as picture:
                if picture and (picture.getexif() or "xmp" in picture.info):
                    kind = "JPEG" if picture.format == "MPO" else picture.format
                    upright, colours = ImageOps.exif_transpose(picture), picture.info.get("icc_profile")
                    upright.info = {name: value for name, value in upright.info.items() if name == "transparency"}
                    upright.save(anew := io.BytesIO(), kind, quality=95, icc_profile=colours)
                    data = anew.getvalue()
        except (OSError, Image.DecompressionBombError) as error:
            raise InputError(f"{path.name} is damaged or far too large; save it again as a JPEG.") from error
        return self._keep(data, "photo", ending)

    def draw_card(self, title: str) -> str:
        from PIL import Image, ImageDraw

        card = Image.new("RGB", (WIDTH, HEIGHT), self.background)
        pen, text = ImageDraw.Draw(card), " ".join(EMOJI.sub("", title).split())
        right_to_left = bool(re.search("[\u0590-\u06ff]", text))
        edge = WIDTH - MARGIN if right_to_left else MARGIN
        left = edge - 110 if right_to_left else edge
        pen.rectangle([left, 70, left + 110, 80], fill=self.ink)
        # Letters that no font here has would show as boxes, and a plain card is better than that.
        if (file := self._font_for(text)) or text.isascii():
            for size in range(92, 27, -4):
                font = _font(file, size)
                lines = _wrapped(text, font)
                if len(lines) * size * 1.25 <= HEIGHT - 200 and max(map(font.getlength, lines)) <= WIDTH - 2 * MARGIN:
                    break
            lines = lines[: int((HEIGHT - 200) / size / 1.25)]
            top = (HEIGHT - len(lines) * size * 1.25) / 2 + 15
            for number, line in enumerate(lines):
                pen.text((edge, top + number * size * 1.25), line, self.ink, font, "ra" if right_to_left else "la")
        return self._save(card, "card", "png")

    def draw_chart(self, bars: Mapping[str, tuple[float, float]]) -> str:
        """For each label, a solid bar for this week and an outline for last."""
        from PIL import Image, ImageDraw

        chart = Image.new("RGB", (WIDTH, HEIGHT), self.background)
        pen, row = ImageDraw.Draw(chart), min(90, (HEIGHT - 130) // len(bars))
        font = _font(self._font_for("".join(bars)), max(10, min(26, row // 2)))
        scale = (WIDTH - 580) / max(1, *(value for pair in bars.values() for value in pair))
        pen.text((60, 35), "This week (solid) and last week (outline)", self.ink, font)
        for number, (name, pair) in enumerate(bars.items()):
            top = 100 + number * row
            pen.text((60, top + row * 0.35), name.capitalize(), self.ink, font, "lm")
            for value, offset, fill in zip(pair, (0, row * 0.38), (self.ink, None), strict=True):
                pen.rectangle([460, top + offset, 462 + value * scale, top + offset + row * 0.3], fill, self.ink, 2)
                pen.text((475 + value * scale, top + offset + row * 0.15), f"{value:g}", self.ink, font, "lm")
        return self._save(chart, "chart", "png")

    def _font_for(self, text: str) -> str:
        if self.font or not shutil.which("fc-list"):
            return self.font
        needed = " ".join(f"{ord(letter):x}" for letter in set(text) if letter.isalnum())
        listed = subprocess.run(["fc-list", "-f", "%{file}\n", f":charset={needed}"], capture_output=True, text=True)
        files = listed.stdout.splitlines()
        return min(files, key=lambda file: ("Sans" not in file, "Bold" not in file, len(file), file), default="")

    def _save(self, image: Any, kind: str, ending: str) -> str:
        image.save(data := io.BytesIO(), "PNG" if ending == "png" else "JPEG", quality=85)
        return self._keep(data.getvalue(), kind, ending)

    def _keep(self, data: bytes, kind: str, ending: str) -> str:
        name = f"{kind}-{hashlib.sha256(data).hexdigest()[:16]}.{ending}"
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data)
        return name


def _font(file: str, size: int) -> Any:
    from PIL import ImageFont

    try:
        return ImageFont.truetype(file, size) if file else ImageFont.load_default(size)
    except OSError as error:
        raise InputError(f"{file} is not a font that can be read; correct card_font.") from error


def _wrapped(text: str, font: Any) -> list[str]:
    lines = [""]
    for piece in PIECES.findall(text):
        if lines[-1] and font.getlength((lines[-1] + piece).strip()) > WIDTH - 2 * MARGIN:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]
