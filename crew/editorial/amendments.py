"""A figure that the owner corrected in one draft does not come back from its note in the next.

The note itself is theirs, and is never changed. An amendment lapses once they have edited that line.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crew.checking.figures import figures
from crew.checking.following import following, origins
from crew.checking.sentences import plain, sentences, sentences_by_line
from crew.editorial.research import Findings
from crew.research.withheld import NOTES
from memory.records import CORRECTION, Excerpt, Piece
from memory.store import Store

KEPT_AS = "amendments"


@dataclass(frozen=True)
class Amendment:
    place: str
    # The note's line, and its figure.
    line: str
    wrong: str
    # The line with the new figure in place. The same, if the draft changed more than that figure.
    mended: str
    piece: int


def amendments_in(
    piece: Piece, old: str, new: str, sources: Sequence[Excerpt], added: Sequence[Excerpt]
) -> list[Amendment]:
    """`old` and `new` are the draft before and after feedback, which has `added` those sources."""
    language = piece.language
    if not any(figures(excerpt.text, language) for excerpt in added if excerpt.title == CORRECTION):
        return []
    kept = {figure.value for figure in figures(plain(new), language)}
    now = {earlier.text: text for text, earlier in origins(sentences(old), sentences(new)).items()}
    notes = [source for source in sources if source.kind == "note" and source.place.partition("/")[0] in NOTES]
    found = []
    for sentence in sentences(old):
        gone = {figure.value for figure in figures(sentence.text, language)} - kept
        # "It is 45 now" does not make it untrue that it was 40 in March.
        is_a_swap = following(sentence.text, old, new) == now.get(sentence.text)
        for note in (note for note in notes if note.number in sentence.cites):
            for line in sentences_by_line(note.text):
                if wrong := [figure.text for figure in figures(line, language) if figure.value in gone]:
                    mended = following(line, old, new) if is_a_swap else line
                    found.append(Amendment(note.place, line, wrong[0], mended, piece.id))
    return list(dict.fromkeys(found))


def keep(amendments: Sequence[Amendment], store: Store) -> None:
    kept = _kept(store)
    for new in amendments:
        # The line may be one that was amended before, and is now corrected again or put back.
        earlier = next((old for old in kept if old.place == new.place and new.line in (old.line, old.mended)), None)
        if earlier:
            kept.remove(earlier)
            new = replace(new, line=earlier.line, wrong=earlier.wrong)
        is_put_back = earlier and earlier.mended != new.mended == new.line
        kept += [] if is_put_back else [new]
    store.keep(KEPT_AS, kept)


def amended(found: Findings, store: Store) -> Findings:
    excerpts, remarks = list(found.excerpts), list(found.remarks)
    for amendment in _kept(store):
        for number, excerpt in enumerate(excerpts):
            if excerpt.place == amendment.place and amendment.line in excerpt.text:
                excerpts[number] = replace(excerpt, text=excerpt.text.replace(amendment.line, amendment.mended))
                remarks.append(_remark_on(amendment))
    return replace(found, excerpts=excerpts, remarks=list(dict.fromkeys(remarks)))


def beside_the_point(used: Sequence[Excerpt], store: Store) -> set[str]:
    """The remarks on those corrections that none of the excerpts has."""
    unused = (a for a in _kept(store) if not any(e.place == a.place and a.mended in e.text for e in used))
    return set(map(_remark_on, unused))


def _remark_on(amendment: Amendment) -> str:
    stale = f"Your note `{amendment.place}` says {amendment.wrong}, which you corrected in #{amendment.piece}"
    if amendment.mended == amendment.line:
        return f"{stale}. Check that figure if it is used here."
    return f"{stale}, so I read it as “{amendment.mended}”"


def _kept(store: Store) -> list[Amendment]:
    return [Amendment(**fields) for fields in store.kept(KEPT_AS, [])]
