from types import SimpleNamespace

import av
import numpy as np
import pytest

from integrations.errors import InputError
from integrations.models import hub
from integrations.models.child import Child
from integrations.speech.transcriber import Transcriber
from tests.owner import ROOT

is_recording = Transcriber("base", "", print).is_recording

VOICE_NOTE = ROOT / "examples/voice-note.ogg"


def silence(path, container, codec):
    with av.open(str(path), "w", format=container) as file:
        stream = file.add_stream(codec, rate=48_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 48_000), np.int16), format="s16", layout="mono")
        frame.sample_rate = 48_000
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize(
    ("container", "codec"), [("ogg", "libopus"), ("ipod", "aac"), ("mp3", "mp3"), ("wav", "pcm_s16le")]
)
def test_recordings_are_known_by_content(tmp_path, container, codec):
    assert is_recording(silence(tmp_path / "note.txt", container, codec))


@pytest.mark.parametrize("text", ["Just words. " * 200, "", "ffconcat version 1.0\nfile other.wav\n"])
def test_text_is_no_recording_whatever_its_name(tmp_path, text):
    (tmp_path / "note.mp3").write_text(text)
    assert not is_recording(tmp_path / "note.mp3")


def test_silence_is_an_error_and_not_an_invented_sentence(tmp_path, needs_model):
    needs_model("openai/whisper-small")
    with pytest.raises(InputError, match="no speech"):
        Transcriber("small", "", print).transcribe(silence(tmp_path / "a", "ogg", "libopus"))


def test_a_transcript_without_any_punctuation_is_heard_again(monkeypatch):
    class Whisper:
        def __init__(self, *_, **__):
            pass

        def transcribe(self, *_, initial_prompt, **__):
            text = "It froze. We stayed. " if initial_prompt else "it froze we stayed "
            return [SimpleNamespace(text=text)] * 20, SimpleNamespace(language="en")

    monkeypatch.setattr("faster_whisper.WhisperModel", Whisper)
    monkeypatch.setattr(Child, "run", lambda self, work, *arguments: work(*arguments))
    monkeypatch.setattr(hub, "prepared", lambda *_: ROOT)
    assert Transcriber("small", "", print).transcribe(VOICE_NOTE).startswith("It froze. We stayed.")
