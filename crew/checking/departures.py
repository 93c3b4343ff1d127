"""Where a sentence has only what its evidence has, and yet says something else. English only."""

import re
from collections.abc import Iterator, Sequence

from crew.checking.evidence import roots_of, share_in, subject_of
from crew.checking.figures import Figure, all_given, figures
from crew.checking.specifics import is_a_name, is_grammar
from crew.text.language import lemma, words
from crew.text.recent import recent

CLAUSE_BREAK = re.compile(
    r"[;\n]|[.,] |\b(?:while|whereas|but|and|compared (?:with|to)|versus|against)\b(?! \d+(?:\W|$))"
)
PLANNED = re.compile(
    r"(?i)(?:\b(?:will|would|might)|['’]ll|\b(?:plan|hop|aim|intend|want|expect|propos|go|promis|schedul|mean)\w* to"
    r"|\b(?:due|set|about|yet) to)(?: (?:be|not|also|then|soon|probably))* (\w+)"
    r"|\b(?:thinking (?:of|about)|considering|planning on) (\w+)"
)
FIRM = re.compile(r"(?i)will|would|due|set")
UNCERTAIN = re.compile(r"(?i)\b(?:if|once|when|could|should|may|plans?|planned|next|yet|not|never)\b|n['’]t")
CAUSE = re.compile(
    r"(?i)\b(?:l(?:ed|eads?) to|caus(?:ed|es|ing)|result(?:ed|s) in|as a (?:\w+ )?result|thanks to|due to|because"
    r"|drove|triggered|pushed|boosted|cured|brought|has made|which (?:made|is why))\b"
)
ANY_CAUSE = re.compile(rf"{CAUSE.pattern}|\b(?:so|why|reason|result|blam\w+|ma[kd]e|makes|meant|means)\b")
# The share of a plan's words that a sentence must have to be about it.
SAME_PLAN = 0.4


def departures(sentence: str, evidence: Sequence[str], everything: str) -> list[str]:
    """Each as a reason for the owner. `evidence` is the lines of `everything` that bear on it."""
    moved = _in_another_row if sentence.count("|") > 1 else _moved_figures
    found = [*moved(sentence, evidence), *_joined_names(sentence, everything), *_plans(sentence, evidence)]
    return list(dict.fromkeys(found))


def adds_a_cause(sentence: str, evidence: Sequence[str]) -> bool:
    on_the_subject = (line for line in evidence if len(roots_of(line) & roots_of(sentence)) > 1)
    return bool(CAUSE.search(sentence)) and not any(map(ANY_CAUSE.search, on_the_subject))


@recent
def _clauses(line: str) -> list[tuple[frozenset[str], list[Figure]]]:
    return [(roots_of(clause), all_given(clause)) for clause in CLAUSE_BREAK.split(line)]


def _moved_figures(sentence: str, evidence: Sequence[str]) -> Iterator[str]:
    clauses = [clause for line in evidence for clause in _clauses(line)]
    for clause in CLAUSE_BREAK.split(sentence):
        subject, stated = subject_of(clause), figures(clause)
        for figure in (figure for figure in stated if len(stated) == 1 or figure.value in (1, 2)):
            holders = [len(subject & roots) for roots, theirs in clauses if any(map(figure.reports, theirs))]
            rivals = [
                (len(subject & roots), other)
                for roots, theirs in clauses
                for other in theirs
                if figure.rivals(other) and other.text[0] != "o" and not other.text.isalpha()
            ]
            if is_grammar(figure, clause):
                rival = next((other for _, other in rivals if figure.noun and other.noun == figure.noun), None)
                if rival and not holders:
                    yield f"its source has “{rival.text}”, not “{figure.text}”"
            elif holders and not figure.is_a_date:
                for shared, other in rivals:
                    if shared > max(holders) and (figure.unit or other.noun == figure.noun):
                        yield f"its source gives “{figure.text}” for something else, and “{other.text}” for this"
                        break


def _in_another_row(row: str, evidence: Sequence[str]) -> Iterator[str]:
    label = roots_of(row.strip(" |").partition("|")[0])
    rows = [line for line in evidence if "|" in line]
    own = [line for line in rows if label and label == roots_of(line.strip(" |").partition("|")[0])]
    for figure in figures(row) if own else ():
        if not any(figure.reports(other) for line in own for other in all_given(line)):
            yield f"its source does not have “{figure.text}” in that row"


def _joined_names(sentence: str, evidence: str) -> Iterator[str]:
    for first, last in re.findall(r"\b(?=([A-Z][a-z]+) ([A-Z][a-z]+)\b)", sentence):
        if f"{first} {last}" in evidence or not is_a_name(first):
            continue
        apart = not re.search(
            rf"\b{first} (?:\S+ ){{0,2}}{last}\b(?<!and {last})", evidence.replace(" and ", " and the other ")
        )
        if apart and re.search(rf"\b{first} [A-Z]", evidence) and re.search(rf"[A-Z][a-z]+ {last}\b", evidence):
            yield f"the name “{first} {last}” is put together from two others"


def _plans(sentence: str, evidence: Sequence[str]) -> Iterator[str]:
    if PLANNED.search(sentence) or UNCERTAIN.search(sentence) or not _in_the_past(sentence):
        return
    closest = max(evidence, key=lambda line: len(roots_of(line) & roots_of(sentence)), default="")
    if plan := PLANNED.search(closest):
        intended = CLAUSE_BREAK.split(closest[plan.start(plan.lastindex or 0) :])[0]
        is_its_verb = lemma(plan[1] or plan[2]) in _in_the_past(sentence) - {"be", "have", "do"}
        # What an older page says will happen has often happened since.
        is_only_a_wish = not FIRM.match(plan[0])
        if is_its_verb or (is_only_a_wish and share_in(intended, [sentence]) >= SAME_PLAN):
            yield "its source gives this as planned, not as done"


def _in_the_past(text: str) -> set[str]:
    verbs = (word for word in words(text) if word.islower() and word not in ("am", "are"))
    past = {lemma(word) for word in verbs if lemma(word) != word and not word.endswith(("s", "ing", "er", "est"))}
    return past | set(re.findall(r"\b(?:have|has) (?:already )?(put|cut|set)\b", text))
