"""Which languages a piece is written in, and sources that come in another."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from crew.editorial.drafting import tokens_for
from crew.language import LANGUAGES, detect_language, word_count
from crew.staff import Job, Staff
from integrations.models.interface import OFF_SCHEMA, ModelError
from memory.records import Excerpt

NAME = "|".join(LANGUAGES.values())
ASKED = re.compile(
    rf"(?i)\b(?:write|draft|post|article|piece|version|also)\b[^.!?]*?"
    rf"\bin ((?:{NAME})(?:(?:,? and|,) (?:in )?(?:{NAME}))*)"
    r"(?=\W*$|[.!?,]| too| as well| please| about)( too| as well)?"
)


class Translations(BaseModel):
    translations: list[str]


def languages_of(said: str, instructions: str, usual: Sequence[str]) -> list[str]:
    """The first is the piece's own. Without a word from the owner, it is the language that they used."""
    own = detect_language(said)
    if not (asked := ASKED.search(instructions)):
        return list(usual) or [own]
    named = [code for name in re.findall(NAME, asked[1], re.I) for code in LANGUAGES if LANGUAGES[code] == name.title()]
    return list(dict.fromkeys(([own] if asked[2] or "also" in asked[0].lower() else []) + named))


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
