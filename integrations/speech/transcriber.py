"""Recordings to text, with Whisper on this machine."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from integrations.errors import InputError
from integrations.models import hub

MAX_MINUTES = 120
SAMPLE_RATE = 16_000
# Only real recordings: FFmpeg also reads playlists, which name other files and addresses.
FORMATS = {"format_whitelist": "ogg,mov,mp3,wav,flac,aac,matroska,amr,aiff,caf,asf"}


def is_recording(path: Path) -> bool:
    """Judged by content: phones name the same Opus file .oga, .ogg, .opus or nothing at all."""
    import av

    try:
        with _unnamed(path) as file, av.open(file, mode="r", options=FORMATS) as container:
            if (container.duration or 0) / av.time_base > MAX_MINUTES * 60:
                raise InputError(f"{path.name} is over the limit of {MAX_MINUTES} minutes; split it.")
            return bool(container.streams.audio)
    except (av.FFmpegError, OSError):
        return False


class Transcriber:
    def __init__(self, size: str, language: str, notify: hub.Notify) -> None:
        self._name = size if "/" in size else f"openai/whisper-{size}"
        self._language, self._notify = language[:2].lower() or None, notify

    def transcribe(self, path: Path, names: Sequence[str] = ()) -> str:
        """`names` are spellings to prefer. The model loads in a moment, so it is not kept in memory."""
        import av
        from faster_whisper import WhisperModel, decode_audio

        try:
            with _unnamed(path) as file:
                audio = decode_audio(file, SAMPLE_RATE)
        except av.FFmpegError as error:
            raise InputError(f"{path.name} is damaged and cannot be played; record it again.") from error
        folder = hub.prepared(self._name, ["*.json", "model.safetensors"], self._notify, _convert)
        model = WhisperModel(str(folder), device="cpu", compute_type="int8")
        # Without the voice filter, Whisper invents words for silence.
        segments, _ = model.transcribe(audio, self._language, vad_filter=True, hotwords=", ".join(names) or None)
        text = " ".join(segment.text.strip() for segment in segments)
        if not text:
            raise InputError(f"I heard no speech in {path.name}; record it again, or type it.")
        return text


def _unnamed(path: Path) -> BinaryIO:
    """Given a name, FFmpeg trusts its ending, and takes any file called .mp3 for audio."""
    return os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb")


def _convert(source: Path, target: Path) -> None:
    from integrations.speech import whisper_conversion

    whisper_conversion.convert(source, target)
