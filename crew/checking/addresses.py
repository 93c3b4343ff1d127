"""Links that the owner did not give, and names that would give a private source away."""

import re
from collections.abc import Sequence

from crew.checking.evidence import evidence_of
from crew.checking.specifics import addresses
from memory.records import Excerpt


def foreign_addresses(markdown: str, excerpts: Sequence[Excerpt]) -> list[str]:
    """A site's bare name is no link if a source mentions it."""
    if not (found := addresses(markdown)):
        return []
    owners = _owners_words(excerpts)
    mentioned = " ".join([owners, *(evidence_of(excerpt) for excerpt in excerpts if excerpt.is_public)]).lower()
    given = set(addresses(owners))
    return [a for a in found if a not in given and not (re.fullmatch(r"[\w.-]+", a) and a.lower() in mentioned)]


def private_names(markdown: str, excerpts: Sequence[Excerpt]) -> list[str]:
    """The paths, file names and wikilinks in it."""
    places = dict.fromkeys(excerpt.place for excerpt in excerpts if excerpt.kind == "note" and "/" in excerpt.place)
    names = [*places, *(place.rpartition("/")[2] for place in places), *re.findall(r"\[\[[^\]\n]*\]\]", markdown)]
    return [name for name in names if name in markdown and name not in _owners_words(excerpts)]


def _owners_words(excerpts: Sequence[Excerpt]) -> str:
    return " ".join(excerpt.text for excerpt in excerpts if excerpt.is_owners)
