"""Separates what to say from how to say it, and from what was never meant for the article.

A large model gives each sentence a kind, and so cannot alter one. Whatever else it finds must be in the owner's words.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from crew.checking.figures import figures
from crew.checking.sentences import sentences_by_line
from crew.checking.specifics import specifics
from crew.editorial.dictation.sorting import SORTER, SentenceIs, Sorter, tells_something
from crew.editorial.dictation.speech import RESUMING
from crew.editorial.dictation.tidying import Dictation
from crew.team.prompting import Prompt
from crew.team.staff import Job, Staff
from crew.text.language import LANGUAGES, URL, content_roots, coverage, detect_language, quote_from, word_count
from memory.work import Brief

# What a transcription service adds: noises, times and speakers' labels.
TRANSCRIPT_MARKS = re.compile(
    r"(?m)\[(?:inaudible|crosstalk|music|laughs?|laughter)[^\]\n]{0,20}\]|^\[\d\d?:\d\d(?::\d\d)?\]|^Speaker \w+:"
)
WRAPPED_LINE = re.compile(r"(?<=[\w,])\n(?=[a-z])")
LONGEST_SENTENCE = 60
# Dictation without full stops is cut into runs of this many words.
RUN_WORDS = 25
SHORTEST_STORY = 40
CEILINGS = ("short", "at most so many words")
LENGTHS = {"short": 200, "long": 900}
FEWEST_WORDS, MOST_WORDS = 30, 5000
MOST_QUERIES = 3
MOST_QUOTED = 4
OF_SOMEONE_NAMED = ("He", "She", "They", "His", "Her", "Their", "He's", "She's", "They're")
LONGEST_CONFIDENCE = 5
AHEAD, BEHIND = ("this", "next"), ("that", "last")
# An aside has few words in common with the rest.
MOST_SHARED_BY_AN_ASIDE = 0.34
LARGEST_SHARE_OF_ASIDES = 1 / 3

Kind = Literal["content", "instruction", "aside", "off the record"]


KINDS: dict[SentenceIs, Kind] = {"story": "content", "request": "instruction", "errand": "aside"}


class Gist(BaseModel):
    title: str
    queries: list[str] = Field(json_schema_extra={"maxItems": MOST_QUERIES})
    subject: str


class Reading(Gist):
    web_queries: list[str] = Field(json_schema_extra={"maxItems": MOST_QUERIES})
    entities: list[str] = Field([], json_schema_extra={"maxItems": MOST_QUERIES})


@dataclass(frozen=True)
class Sorting:
    reading: Reading
    sentences: list[str]
    # One for each sentence.
    kinds: list[Kind]
    # Asides and instructions that are only a part of a sentence.
    parts: dict[str, Kind]


class Wishes(BaseModel):
    length: Literal["not said", "short", "long", "about so many words", "at most so many words"]
    words: int
    tone: str
    languages: list[str] = Field(json_schema_extra={"maxItems": 5})
    unmentionable: list[str] = Field(json_schema_extra={"maxItems": 5})
    just_write: bool


def make_brief(said: str, given: Brief, usual_languages: Sequence[str], sorter: Sorter) -> Brief:
    """`given` holds what was known when the piece was started."""
    spoken = [] if said == given.subject else spoken_sentences(said)
    brief, wishes = given.as_commissioned(), None
    if spoken or brief.subject:
        brief, wishes = _sorted(spoken, brief, sorter)
    return with_wishes(brief, said, usual_languages, sorter.staff, sorter.job, wishes)


def with_wishes(
    brief: Brief, text: str, usual_languages: Sequence[str], staff: Staff, job: Job, wishes: Wishes | None = None
) -> Brief:
    """Adds what the instructions ask for. Without a word from the owner, the language is that of `text`."""
    brief = replace(brief, languages=list(usual_languages) or [detect_language(text)])
    if not (instructions := " ".join(brief.instructions)):
        return brief
    task = staff.prompts("wishes", instructions=instructions)
    wishes = wishes or staff.ask_for(Wishes, job, task, 150, staff.prompts.examples("wishes"))
    trusted = staff.profile(job).sorts_reliably
    named = [
        code
        for code, name in LANGUAGES.items()
        if name in wishes.languages and (trusted or quote_from(instructions, name))
    ]
    named.sort(key=lambda code: wishes.languages.index(LANGUAGES[code]))
    own = [detect_language(text)] if named and "mine" in wishes.languages else []
    unmentionable = list(filter(None, (quote_from(instructions, name) for name in wishes.unmentionable)))
    brief = replace(
        brief,
        words=_length(
            wishes,
            0 if trusted else word_count(" ".join(brief.points)),
            has_a_number=trusted or bool(figures(instructions)),
        ),
        may_be_shorter=wishes.length in CEILINGS,
        manner=wishes.tone if trusted else quote_from(instructions, wishes.tone),
        languages=list(dict.fromkeys(own + named)) or brief.languages,
        unmentionable=list(dict.fromkeys([*brief.unmentionable, *unmentionable])),
        skip_angles=brief.skip_angles or wishes.just_write,
    )
    return replace(
        brief, web_queries=_for_the_web(brief.web_queries, brief), entities=_for_the_web(brief.entities, brief)
    )


def spoken_sentences(said: str) -> list[str]:
    found = []
    for sentence in sentences_by_line(WRAPPED_LINE.sub(" ", TRANSCRIPT_MARKS.sub("", said))):
        words = sentence.split()
        step = RUN_WORDS if len(words) > LONGEST_SENTENCE else LONGEST_SENTENCE
        found += [" ".join(words[start : start + step]) for start in range(0, len(words), step)]
    return [sentence for sentence in found if word_count(URL.sub("", sentence))]


def _sorted(spoken: list[str], brief: Brief, sorter: Sorter) -> tuple[Brief, Wishes | None]:
    trusted = sorter.staff.profile(sorter.job).sorts_reliably
    task = sorter.staff.prompts("brief", brief=replace(brief, points=spoken))
    is_english = detect_language(" ".join(spoken)) == "en"
    sorting = (_by_labels if trusted else _by_examples if is_english else _by_quotes)(spoken, task, sorter)
    reading = sorting.reading
    parts: dict[Kind, list[str]] = {"content": [], "instruction": [], "aside": [], "off the record": []}
    for number, (sentence, kind) in enumerate(zip(sorting.sentences, sorting.kinds, strict=False)):
        for words, its_kind in sorting.parts.items():
            if (part := _share_of(words, number, sorting.sentences)) and part in sentence:
                parts[its_kind].append(part)
                sentence = _without(part, sentence)
        if word_count(sentence):
            parts[kind].append(sentence)
    if not (trusted or is_english):
        parts["content"] = Dictation(sorter).in_any_language(parts["content"])
    brief = replace(
        brief,
        title=reading.title.strip(' "“”#.'),
        subject=brief.subject or URL.sub("", quote_from(" ".join(parts["instruction"]), reading.subject)).strip(),
        points=parts["content"],
        instructions=parts["instruction"],
        asides=[*parts["aside"], *parts["off the record"]],
        off_the_record=parts["off the record"],
        queries=reading.queries[:MOST_QUERIES],
    )
    if brief.points and not trusted:
        return brief, None
    web_queries = reading.web_queries or ([brief.subject] if brief.subject and not brief.points else [])
    for_the_web: dict[str, Any] = {
        "web_queries": _for_the_web(web_queries, brief),
        "entities": _for_the_web(reading.entities, brief),
    }
    return replace(brief, **for_the_web), getattr(reading, "wishes", None)


def _without(part: str, sentence: str) -> str:
    rest = " ".join(sentence.replace(part, "").split())
    return rest.replace(", ,", ",").replace(", .", ".").replace(": .", ".").strip(" ,:")


def _share_of(words: str, number: int, sentences: list[str]) -> str:
    """What one sentence has of those words. Dictation is cut anywhere, so they may run on into its neighbours."""
    if whole := quote_from(sentences[number], words):
        return whole
    before, after = " ".join(sentences[max(0, number - 2) : number]), " ".join(sentences[number + 1 : number + 3])
    around = f"{before} {sentences[number]} {after}"
    if not (quoted := quote_from(around, words)):
        return ""
    start = around.index(quoted) - len(before) - 1
    return sentences[number][max(0, start) : max(0, start + len(quoted))].strip()


def _by_labels(spoken: list[str], task: Prompt, sorter: Sorter) -> Sorting:
    staff, job = sorter.staff, sorter.job
    one_each = Field(json_schema_extra={"minItems": len(spoken), "maxItems": len(spoken)})
    a_few = Field([], json_schema_extra={"maxItems": 10})
    within: dict[str, Any] = dict.fromkeys(["leave_out", "secrets_within", "instructions_within"], (list[str], a_few))
    schema = create_model(
        "Reading", __base__=Reading, kinds=(list[Kind], one_each), wishes=(Wishes | None, None), **within
    )
    reading: Any = staff.ask_for(schema, job, task, 450 + 6 * len(spoken), staff.prompts.examples("brief"))
    parts: dict[str, Kind] = dict.fromkeys(reading.leave_out, "aside")
    parts |= dict.fromkeys(reading.secrets_within, "off the record")
    parts |= dict.fromkeys(filter(_stands_alone, reading.instructions_within), "instruction")
    return Sorting(reading, spoken, reading.kinds + ["content"] * len(spoken), parts)


def _stands_alone(instruction: str) -> bool:
    """Cutting out a mere "and say" would leave two fragments."""
    return word_count(instruction) > 2 or bool(figures(instruction))


def _by_examples(spoken: list[str], task: Prompt, sorter: Sorter) -> Sorting:
    """For a small model and a note in English. The sentences that it returns have been tidied."""
    # Asked what is off the record, it names something even where nothing is. So it chooses only near a sign of that.
    signs = [number for number, sentence in enumerate(spoken) if sorter.says_it_is_secret(sentence)]
    # An errand that says so of itself points at nothing around it.
    pointing = [number for number in signs if not sorter.opens_as_an_errand(spoken[number])]
    near = [sentence for number, sentence in enumerate(spoken) if any(abs(number - sign) == 1 for sign in pointing)]
    schema = create_model("Gist", __base__=Gist, off_the_record=(list[str], _copied_from(near)))
    gist: Any = sorter.staff.ask_for(schema, sorter.job, task, 500, sorter.staff.prompts.examples("gist"), SORTER)
    chosen = {number for number, sentence in enumerate(spoken) if sentence in gist.off_the_record}
    # A second sign in a row only repeats the first, unless it announces what is to come.
    pointing = [sign for sign in pointing if sign - 1 not in signs or _has_any(spoken[sign], AHEAD)]
    meant = {number for sign in pointing for number in _meant_by(sign, chosen, spoken)}
    hung_on = (sign for sign in pointing if tells_something(spoken[sign]) and sorter.ends_on_a_sign(spoken[sign]))
    meant |= {sign + 1 for sign in hung_on if spoken[sign + 1 :] and not _looks_back(spoken[sign], spoken[sign + 1])}
    # "He has been drinking ever since" is only the end of a confidence.
    meant |= {number - 1 for number in {*chosen, *meant} if _is_of_someone_named(spoken[number])}
    told = {*chosen, *meant, *(sign for sign in pointing if tells_something(spoken[sign]))}
    meant |= {number for last in told for number in _going_on_from(last, spoken)}
    private = [sentence for number, sentence in enumerate(spoken) if number in {*signs, *chosen, *meant}]
    found = Dictation(sorter).in_english([sentence for sentence in spoken if sentence not in private])
    kinds: list[Kind] = [KINDS[kind] for _, kind in found]
    for sentence in private:
        kinds.append("aside" if sorter.opens_as_an_errand(sentence) else "off the record")
    reading = Reading(title=gist.title, queries=gist.queries, subject=gist.subject, web_queries=[], entities=[])
    return Sorting(reading, [*(text for text, _ in found), *private], kinds, {})


def _meant_by(sign: int, chosen: set[int], spoken: list[str]) -> list[int]:
    """A sentence that only says "this is private" means another, and the model often points the wrong way."""
    if tells_something(spoken[sign]):
        return []
    ahead, behind = _has_any(spoken[sign], AHEAD), _has_any(spoken[sign], BEHIND)
    if behind and not ahead and sign + 1 not in chosen:
        return [sign - 1]
    after = range(sign + 1, min(sign + 1 + LONGEST_CONFIDENCE, len(spoken)))
    # It lasts until the speaker picks the story up again, if they say so.
    end = next((number for number in after if RESUMING.match(spoken[number])), sign + 2)
    is_ahead = after and end > sign + 1 and (ahead or sign + 1 in chosen)
    return [*([] if is_ahead else [sign - 1]), *range(sign + 1, end)]


def _looks_back(sign: str, following: str) -> bool:
    """As "…, but that's between us" does, or any sign after which the story is picked up again."""
    return bool(RESUMING.match(following)) or _has_any(sign.rpartition(", ")[2], (*BEHIND, "that's"))


def _going_on_from(last: int, spoken: list[str]) -> Iterator[int]:
    """A confidence goes on for as long as it stays with the same person."""
    after = range(last + 1, min(last + 1 + LONGEST_CONFIDENCE, len(spoken)))
    return takewhile(lambda number: _is_of_someone_named(spoken[number]), after)


def _is_of_someone_named(sentence: str) -> bool:
    return sentence.partition(" ")[0] in OF_SOMEONE_NAMED


def _has_any(sentence: str, words: Sequence[str]) -> bool:
    return any(quote_from(sentence, word) for word in words)


def _copied_from(spoken: list[str]) -> Any:
    return Field(
        json_schema_extra={
            "maxItems": min(MOST_QUOTED, len(spoken)),
            "items": {"enum": [*dict.fromkeys(spoken or [""])]},
        }
    )


def _by_quotes(spoken: list[str], task: Prompt, sorter: Sorter) -> Sorting:
    """A small model loses count in a list of labels, so it copies the few sentences that are not content."""
    staff, job = sorter.staff, sorter.job
    names: dict[str, Kind] = {"off_the_record": "off the record", "instructions": "instruction", "asides": "aside"}
    lists: dict[str, Any] = {
        name: (list[str], _copied_from(spoken)) for name in ("instructions", "asides", "off_the_record")
    }
    schema = create_model("Reading", __base__=Reading, **lists)
    reading = staff.ask_for(schema, job, task, 900, staff.prompts.examples("brief_quoting"))
    kinds: list[Kind] = [
        next((kind for name, kind in names.items() if sentence in getattr(reading, name)), "content")
        for sentence in spoken
    ]

    def second_look(number: int) -> str:
        return sorter.by_the_model(spoken[number])

    # It fills those lists even where nothing fits, and overlooks errands. It judges one sentence alone better.
    unmarked = [number for number, kind in enumerate(kinds) if kind == "content" and _stands_apart(number, spoken)]
    for marked in ("instruction", "aside"):
        kinds = ["content" if kind == marked and second_look(n) == "story" else kind for n, kind in enumerate(kinds)]
    for number in sorted(unmarked, key=lambda number: word_count(spoken[number]))[:MOST_QUOTED]:
        kinds[number] = "aside" if second_look(number) == "errand" else "content"
    return Sorting(reading, spoken, _with_believable_asides(kinds, spoken, reading.title), {})


def _stands_apart(number: int, spoken: list[str]) -> bool:
    return coverage(spoken[number], " ".join([*spoken[:number], *spoken[number + 1 :]])) == 0


def _with_believable_asides(kinds: list[Kind], spoken: list[str], title: str) -> list[Kind]:
    """A small model may mark the heart of a story. What is off the record is never overruled."""
    kinds, room = list(kinds), LARGEST_SHARE_OF_ASIDES * word_count(" ".join(spoken))
    marked = [number for number in range(len(spoken)) if kinds[number] == "aside"]
    for number in sorted(marked, key=lambda number: word_count(spoken[number])):
        sentence, rest = spoken[number], " ".join([title, *spoken[:number], *spoken[number + 1 :]])
        if word_count(sentence) <= room and coverage(sentence, rest) <= MOST_SHARED_BY_AN_ASIDE:
            room -= word_count(sentence)
        else:
            kinds[number] = "content"
    return kinds


def within_limits(words: int) -> int:
    return min(MOST_WORDS, max(FEWEST_WORDS, words))


def _length(wishes: Wishes, told: int, *, has_a_number: bool) -> int | None:
    """A small model would pad up to a ceiling, so its ceiling comes down to the words that it was `told`."""
    length = within_limits(wishes.words) if wishes.words and has_a_number else LENGTHS.get(wishes.length)
    is_a_ceiling = wishes.length in CEILINGS
    return min(length, round(told * 1.2)) if length and is_a_ceiling and told > SHORTEST_STORY else length


def _for_the_web(queries: Sequence[str], brief: Brief) -> list[str]:
    """These leave the machine: nothing from an aside, and no name that the material never mentions."""
    material = " ".join([brief.subject, *brief.points])
    withheld = content_roots(" ".join(brief.asides)) - content_roots(material)
    withheld |= content_roots(" ".join(brief.unmentionable))

    def is_safe(query: str) -> bool:
        names = (found for found in specifics(query, title_case=query.istitle()) if found.kind == "name")
        return not content_roots(query) & withheld and all(name.occurs_in(material) for name in names)

    return list(filter(is_safe, queries[:MOST_QUERIES]))
