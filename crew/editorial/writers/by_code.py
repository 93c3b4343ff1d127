"""Feedback that code carries out for a small model, which only points at the place. All else stays as it is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby, pairwise
from typing import Any, Literal

from pydantic import BaseModel, create_model

from crew.checking.amounts import in_digits
from crew.checking.evidence import roots_of
from crew.checking.figures import figures
from crew.checking.following import origins, substituted
from crew.checking.sentences import Sentence, plain, prose_sentences, rewrite, sentences, with_marks
from crew.checking.specifics import specifics
from crew.editorial.dictation.tidying import COPY_EDITOR
from crew.editorial.feedback import WHOLE_SENTENCE, Correction, Request
from crew.learning.lines import as_line
from crew.team.staff import Job, Staff
from crew.text.language import content_roots, coverage, quote_from, word_count, words
from integrations.errors import InputError
from memory.records import Excerpt

MOST_CANDIDATES = 30
PLAINLY_NAMED = 3
SAME_NAME, SAME_SUBJECT = 0.7, 0.5
OF_ANY_REMOVAL = roots_of("take cut drop lose remove delete get rid first last start end sentence line bit part one")
UNPLACED = "I could not tell which words that corrects. Name them, as in: replace “Tuesday” with “Monday”."


class WrongWords(BaseModel):
    wrong_words: str


def without_what_is_unwanted(body: str, request: Request, staff: Staff, job: Job) -> str:
    written = [sentence for sentence in sentences(body) if not sentence.is_heading]
    if len(written) < 2:
        raise InputError("That would leave nothing of the draft; say “reject” to give it up.")
    selected = [s for s in written if quote_from(request.passage, s.text) or quote_from(s.text, request.passage)]
    if selected and len(selected) < len(written):
        return rewrite(body, dict.fromkeys(selected, ""))
    said = roots_of(request.text) - OF_ANY_REMOVAL
    nearest = sorted(written, key=lambda sentence: -len(roots_of(sentence.text) & said))
    shared = [len(roots_of(sentence.text) & said) for sentence in nearest]
    if shared[0] > shared[1] + 1:
        return rewrite(body, {nearest[0]: ""})
    # Words lost are worse than a question, so the sentence must be one that the feedback points to.
    related = [sentence for sentence, count in zip(nearest, shared, strict=True) if count][:MOST_CANDIDATES]
    # The model also gives a place where the owner gave none.
    in_the_part = [sentence for sentence in written if sentence.text in plain(request.part)]
    placed = {"the start": written[:2], "the end": written[-2:]}.get(request.where, [])
    placed = in_the_part if in_the_part and quote_from(request.text, "paragraph") else placed
    if not (candidates := [*placed, *related]):
        raise InputError("I could not tell which sentence is to go, so nothing was changed. Say a few of its words.")
    texts = [sentence.text for sentence in written if sentence in candidates]
    one_of: Any = Literal[tuple(texts)]
    task = staff.prompts("which_sentence", sentences=texts, feedback=request.text)
    schema = create_model("Unwanted", take_out=(one_of, ...))
    answer: Any = staff.ask_for(schema, job, task, 60 + 3 * max(map(word_count, texts)), system=COPY_EDITOR)
    return rewrite(body, {next(s for s in reversed(written) if s.text == answer.take_out): ""})


def also_spoken_of(before: str, after: str, request: Request) -> str:
    """A sentence that is left, and that alone has a word of the feedback."""
    uses = Counter(root for sentence in sentences(before) for root in content_roots(sentence.text))
    telling = {root for root in content_roots(request.text) - OF_ANY_REMOVAL if uses[root] == 1}
    left = max(sentences(after), key=lambda sentence: len(telling & content_roots(sentence.text)))
    return left.text if telling & content_roots(left.text) else ""


def corrected(body: str, correction: Correction, excerpts: Sequence[Excerpt], staff: Staff, job: Job) -> str:
    """Added as a sentence, "it was 42, not 35" would make the post contradict itself."""
    nearest = _nearest(sentences(body), correction.fact)
    source = [excerpt.number for excerpt in excerpts if excerpt.text == correction.fact]
    if word_count(correction.right) >= WHOLE_SENTENCE and not correction.wrong:
        closest = max(nearest, key=lambda sentence: coverage(sentence.text, correction.right))
        if coverage(closest.text, correction.right) >= SAME_SUBJECT:
            return rewrite(body, {closest: with_marks(as_line(correction.right), source)})
    wrong, right = _bare(correction.wrong, correction.right)
    if wrong == right and right and words(correction.fact.lower()).count(right.lower()) > 1 and quote_from(body, right):
        raise InputError(f"I heard “{right}” both times, so nothing was changed. Type the word, or use another one.")
    names = [found.text for sentence in nearest for found in specifics(sentence.text) if found.kind == "name"]
    if wrong in ("", right) or wrong not in body:
        wrong = next(iter(get_close_matches(right, names, 1, SAME_NAME)), wrong)
    changes = {s: substituted(s.text, _with_its_lead(wrong, right, s.text), right) for s in nearest if wrong and right}
    changed = [sentence for sentence in changes if changes[sentence] != sentence.text]
    # A name is wrong wherever it stands. The same number may count something else.
    if changed := changed if wrong in names else changed[:1]:
        return rewrite(body, {s: with_marks(changes[s], [*s.cites, *source]) for s in changed})
    sentence = next((s for s in nearest if bool(figures(s.text)) or not figures(correction.right)), nearest[0])
    if correction.right and roots_of(sentence.text) & roots_of(correction.fact):
        task = staff.prompts("which_words", sentence=sentence.text, feedback=correction.fact, right=correction.right)
        named = quote_from(sentence.text, staff.ask_for(WrongWords, job, task, 60, system=COPY_EDITOR).wrong_words)
        wrong, right = _bare(named, correction.right)
        is_alike = bool(figures(wrong)) == bool(figures(right)) and word_count(wrong) <= word_count(right) + 1
        text = substituted(sentence.text, _with_its_lead(wrong, right, sentence.text), right) if wrong else ""
        if wrong and is_alike and text != sentence.text:
            return rewrite(body, {sentence: with_marks(text, [*sentence.cites, *source])})
    raise InputError(UNPLACED)


def as_a_correction(fact: str, body: str) -> Correction | None:
    """The model takes "the roll was four pounds" for news, though the draft says that it was three."""
    if len(new := figures(fact)) != 1 or not (subject := content_roots(fact) - content_roots(new[0].text)):
        return None
    for sentence in (sentence for sentence in sentences(body) if subject <= content_roots(sentence.text)):
        old = [figure for figure in figures(sentence.text) if figure.unit == new[0].unit]
        if len(old) == 1 and old[0].value != new[0].value and (old[0].unit or old[0].noun == new[0].noun):
            return Correction(old[0].text, new[0].text, fact)
    return None


def with_sentence(body: str, text: str, request: Request) -> str:
    """After the sentence that the feedback speaks of, or else at the end of the part that it is about."""
    prose = prose_sentences(body)
    if prose and request.where == "the start":
        return f"{body[: prose[0].start]}{text} {body[prose[0].start :]}"
    prose = prose[-1:] if request.where == "the end" else prose
    related = [s for s in _nearest(prose[::-1], request.text) if roots_of(s.text) & roots_of(request.text)]
    in_the_part = [sentence for sentence in prose if sentence.text in plain(request.part)]
    if not (before := next(iter([*related, *in_the_part[::-1], *prose[::-1]]), None)):
        return f"{body}\n\n{text}"
    return _put_after(before, text, body)


def restored(body: str, earlier: Sequence[str], request: Request) -> str:
    """With the lost sentences that the feedback speaks of. `earlier` is newest first."""
    now, runs = sentences(body), []
    for newer, old in pairwise([body, *earlier]):
        was = sentences(old)
        kept = {sentence: text for text, sentence in origins(was, now).items()}
        # Each run is what one revision took out, so that asking for one brings no other back.
        stayed = {*kept, *origins(was, sentences(newer)).values()}
        for has_stayed, group in groupby(was, stayed.__contains__):
            if not has_stayed and (lost := [sentence for sentence in group if not sentence.is_heading]):
                place = "the start" if lost[0] == was[0] else "the end" if lost[-1] == was[-1] else "not said"
                follows = next((kept[s] for s in reversed(was[: was.index(lost[0])]) if s in kept), None)
                runs.append((" ".join(with_marks(s.text, s.cites) for s in lost), place, follows))
    said = roots_of(request.text)
    fits = {run: (run[1] == request.where != "not said", len(roots_of(run[0]) & said)) for run in runs}
    if not any(map(any, fits.values())):
        raise InputError("I could not tell what is to come back. Say a few of its words, or “go back to version 1”.")
    text, _, follows = max(fits, key=fits.__getitem__)
    before = next((sentence for sentence in now if sentence.text == follows and not sentence.is_heading), None)
    if before is None:
        return with_sentence(body, text, replace(request, where="the start"))
    return _put_after(before, text, body)


def left_out(asides: Sequence[str], body: str, request: Request) -> str:
    """The aside that the feedback wants in after all. It must be plainly named, since it may be a confidence."""
    missing = (aside for aside in asides if aside not in plain(body))
    shared = {aside: content_roots(aside) & content_roots(request.text) for aside in missing}
    # A word that the draft does not have says more.
    weights = {aside: len(roots) + (len(roots - content_roots(body)) > 1) for aside, roots in shared.items()}
    return max((aside for aside in weights if weights[aside] >= PLAINLY_NAMED), key=weights.__getitem__, default="")


def with_aside(body: str, aside: str, said: str) -> str:
    """After the last sentence that was said before it."""
    before = said.partition(aside)[0]
    earlier = [sentence for sentence in prose_sentences(body) if quote_from(before, sentence.text)]
    return _put_after(earlier[-1], aside, body) if earlier else f"{aside} {body}"


def _put_after(sentence: Sentence, text: str, body: str) -> str:
    return f"{body[: sentence.end]} {text}{body[sentence.end :]}"


def _nearest(written: list[Sentence], feedback: str) -> list[Sentence]:
    return sorted(written, key=lambda sentence: -len(roots_of(sentence.text) & roots_of(feedback)))


def _with_its_lead(wrong: str, right: str, sentence: str) -> str:
    """For "lifted the lid" in place of "late", what goes is "lifted the late"."""
    leads = (" ".join(right.split()[:count]) for count in range(word_count(right), 0, -1))
    found = (re.search(rf"(?i)\b{re.escape(f'{lead} {wrong}')}", sentence) for lead in leads)
    return next((words[0] for words in found if words), wrong)


def _bare(wrong: str, right: str) -> tuple[str, str]:
    """Of "350" and "420 dollars", only the numbers: the draft has its own word for the unit."""
    numbers = [
        [word.strip("£$€%.,") for word in text.split() if any(map(str.isdigit, in_digits(word.lower())))]
        for text in (wrong, right)
    ]
    is_one_each = all(len(found) == 1 for found in numbers)
    units = {figure.unit for figure in (*figures(wrong), *figures(right))} - {""}
    return (numbers[0][0], numbers[1][0]) if is_one_each and len(units) < 2 else (wrong, right)
