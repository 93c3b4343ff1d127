"""Recordings to text, with Whisper on this machine."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from integrations.errors import InputError
from integrations.models import hub
from integrations.models.child import Child

MAX_MINUTES = 120
SAMPLE_RATE = 16_000
# Only real recordings: FFmpeg also reads playlists, which name other files and addresses.
FORMATS = {"format_whitelist": "ogg,mov,mp3,wav,flac,aac,matroska,amr,aiff,caf,asf"}
ENDLESS_OPENING = re.compile(r"[^.,!?]{200}")
# Whisper goes on in the manner of the text before.
WITH_PUNCTUATION = "Hello. So, here is what happened. It was quite a day, I must say."


class Transcriber:
    def __init__(self, size: str, language: str, notify: hub.Notify) -> None:
        self._name = size if "/" in size else f"openai/whisper-{size}"
        self._language, self._notify, self._child = language or None, notify, Child()

    def is_recording(self, path: Path) -> bool:
        """Judged by content: phones name the same Opus file .oga, .ogg, .opus or nothing at all."""
        return self._child.run(_has_audio, path)

    def transcribe(self, path: Path, names: Sequence[str] = ()) -> str:
        """`names` are spellings to prefer."""
        folder = hub.prepared(self._name, ["*.json", "model.safetensors"], self._notify, _convert)
        if text := self._child.run(_transcribe, folder, path, self._language, ", ".join(names)):
            return text
        raise InputError(f"I heard no speech in {path.name}; record it again, or type it.")


def _has_audio(path: Path) -> bool:
    import av

    try:
        with _unnamed(path) as file, av.open(file, mode="r", options=FORMATS) as container:
            _refuse_if_long(path, (container.duration or 0) / av.time_base)
            return bool(container.streams.audio)
    except (av.FFmpegError, OSError):
        return False


def _transcribe(folder: Path, path: Path, language: str | None, names: str) -> str:
    import av
    from faster_whisper import WhisperModel, decode_audio

    try:
        with _unnamed(path) as file:
            audio = decode_audio(file, SAMPLE_RATE)
    except av.FFmpegError as error:
        raise InputError(f"{path.name} is damaged and cannot be played; record it again.") from error
    # A browser's recording does not say how long it is.
    _refuse_if_long(path, len(audio) / SAMPLE_RATE)
    model = WhisperModel(str(folder), device="cpu", compute_type="int8")
    if language and language not in model.supported_languages:
        raise InputError(f"The speech model does not know the language '{language}'; correct the setting language.")

    def hear(lead_in: str | None) -> tuple[str, str]:
        # Without the voice filter, Whisper invents words for silence.
        segments, about = model.transcribe(
            audio, language, vad_filter=True, hotwords=names or None, initial_prompt=lead_in
        )
        return " ".join(segment.text.strip() for segment in segments), about.language

    text, heard_in = hear(None)
    # Now and then it leaves out all punctuation, and then nothing shows where a confidence begins or ends.
    return hear(WITH_PUNCTUATION)[0] if heard_in == "en" and ENDLESS_OPENING.match(text) else text


def _refuse_if_long(path: Path, seconds: float) -> None:
    if seconds > MAX_MINUTES * 60:
        raise InputError(f"{path.name} is over the limit of {MAX_MINUTES} minutes; split it.")


def _unnamed(path: Path) -> BinaryIO:
    """Given a name, FFmpeg trusts its ending, and takes any file called .mp3 for audio."""
    return os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb")


def _convert(source: Path, target: Path) -> None:
    from integrations.speech import whisper_conversion

    whisper_conversion.convert(source, target)
