"""Sources that come in another language than the piece's."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from crew.team.staff import Job, Staff, tokens_for
from crew.text.language import LANGUAGES, detect_language, word_count
from integrations.models.interface import OFF_SCHEMA, ModelError
from memory.records import Excerpt


class Translations(BaseModel):
    translations: list[str]


def translated(excerpts: Sequence[Excerpt], language: str, staff: Staff, job: Job) -> list[Excerpt]:
    """The owner's own words are left as they are. A translated excerpt keeps its original beside it."""
    foreign = [e for e in excerpts if not e.is_owners and detect_language(e.text, language) != language]
    if not foreign:
        return list(excerpts)
    task = staff.prompts("translate", excerpts=foreign, language=LANGUAGES.get(language, language))
    texts = staff.ask_for(Translations, job, task, tokens_for(sum(word_count(e.text) for e in foreign))).translations
    if len(texts) != len(foreign):
        raise ModelError(OFF_SCHEMA)
    done = dict(zip(foreign, texts, strict=True))
    return [replace(e, text=done[e], original=e.text) if e in done else e for e in excerpts]
