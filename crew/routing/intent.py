"""Tells a new piece from feedback and from a question. Small models get this wrong, so code decides."""

import re

from crew.language import URL, word_count

DICTATION_WORDS = 40
# Said aloud or attached, far fewer words already mean material.
SPOKEN_DICTATION_WORDS = 18

LEAD_IN = (
    r"(?:(?:ok(?:ay)?|so|now|right|hey|hi|listen|please|pls|also|and|but|then|just|maybe|actually|oh|anyway|let['’]?s"
    r"|(?:can|could|would|will) (?:you|we)|i(?:['’]d| would) (?:like|love)(?: you)? to|i (?:want|need)(?: you)? to"
    r"|help me)\b[\s,]*)*"
).replace(" ", "[ ]")  # so that it survives in verbose patterns
PIECE = (
    r"(?:(?:blog[ ]?)?posts?|articles?|pieces?|essays?|stor(?:y|ies)|drafts?|blog|explainer|listicle|review|column"
    r"|op-?ed|newsletter|how-to|guide|tutorial|write-?up|announcement|recap|something)"
)
PART = (
    r"(?:title|headline|heading|subhead\w*|intro\w*|opening|opener|lede|hook|ending|conclusion|closing|section"
    r"|paragraph|sentence|wording|tone|typos?|jargon|call to action|(?:part|bit) (?:about|on|where))s?"
)
# "Write a post about…", "turn this into an article", "I need an essay on…".
REQUEST = re.compile(
    rf"""{LEAD_IN}(?:
        (?:write|draft|compose|pen|blog)(?:\ (?:me|up|it\ up|this\ up))*(?:\ (?:\w+\ )?(?:\w+\ )?words)?
            (?=\ (?:about|on)\b|\W*$)
      | (?:write|draft|compose|pen|create|start|do|make|prepare|produce|put\ together|give\ me|i\ (?:need|want)
            |i['’]d\ (?:like|love)|how\ about|turn\ .{{1,40}}?\ into|make\ (?:this|it|that)\ into)
        (?:\ me|\ up)*\ (?:an?|another|some|(?:a|the)\ (?:new|next)|(?=something))\ ?(?:[\w-]+,?\ ){{0,4}}?{PIECE}\b
      | (?:new|another|next)\ {PIECE}\b | (?:new|different|another|change\ of)\ (?:topic|subject|idea)\b[:,.]?
      | (?:{PIECE}\ idea|idea\ for\ an?\ {PIECE})\b
    )""",
    re.I | re.X,
)
EDIT = re.compile(
    rf"""(?:^|[.,;!]\s+){LEAD_IN}(?:
        (?:shorten|lengthen|tighten|trim|cut|drop|remove|delete|lose|add(?!\ .{{1,30}}\ to\ my\b)
          |expand|reword|rewrite|rephrase|revise|redo
          |change|fix|swap|move|merge|split|simplify|soften|mention|include|replace|edit|polish|retitle|rename
          |condense|clarify|emphasi[sz]e|proofread|take\ out|leave\ out|get\ rid|tone\ (?:it\ )?down|try\ again
          |(?:start|open|end|close|lead|finish)\ (?:it\ )?with|don['’]?t\ (?:mention|say|use|call)
          |(?:make|keep)\ (?:it|this|that|the)|say\ more|less|fewer)\b
      | (?:a\ (?:bit|little|lot)\ |much\ |even\ |slightly\ )?
        (?:(?:short|long|punchi|simpl|warm|tight|funni|friendli|clear|plain|snappi)er\b
          |more\ [\w-]+(?=(?:\ \w+){{0,2}}(?:[,.;!]|$)|\ (?:on|about|in|and)\b))
      | [^.,]{{1,40}},\ not\ \w+\W*$ | (?:give\ me|make|write)\ an?\ (?:\w+er|different)\ (?:draft|version)
      | (?:(?:it|that|this)(?:['’]s|\ is|\ sounds|\ reads|\ feels)\ )?(?:way\ |far\ |a\ bit\ )?too\ \w+
    )""",
    re.I | re.X,
)
NAMES_A_PART = re.compile(rf"\b(?:the|that|this|its|an?|new|better)\s+(?:\w+\s+)?{PART}\b|\bparagraph \w+", re.I)
# "Give me a shorter draft" and "write something about flour in the second section" are not new pieces.
OF_THE_DRAFT = re.compile(
    rf"\b(?:short|long|bett|tight)er (?:draft|version)|\b(?:in|to|for) the (?:\w+ )?{PART}\b", re.I
)
QUESTION = re.compile(
    rf"{LEAD_IN}(?:who|what|when|where|which|why|how|is|are|was|were|do|does|did|has|have|any|got)\b", re.I
)


def asks_for_a_piece(text: str) -> bool:
    clauses = (clause.strip() for clause in re.split(r"[.;!?,\n]\s| and ", text[:400]))
    return any(REQUEST.match(clause) and not OF_THE_DRAFT.search(clause) for clause in clauses)


def is_question(text: str) -> bool:
    return bool(QUESTION.match(text)) and not text.rstrip().endswith((".", "!"))


def is_feedback(text: str) -> bool:
    # Only the opening counts: a long note on any subject holds some such phrase.
    opening = " ".join(text.split()[:15])
    if asks_for_a_piece(text):
        return False
    return bool(EDIT.search(opening) or (NAMES_A_PART.search(opening) and not is_question(text)))


def is_material(text: str, *, spoken: bool = False) -> bool:
    """A ramble or a bare link, which needs no "write a post" in front of it."""
    prose = URL.sub("", text)
    if not prose.strip():
        return bool(text.strip())
    enough = SPOKEN_DICTATION_WORDS if spoken else DICTATION_WORDS
    one_question = text.rstrip().endswith("?") and word_count(prose) < 2 * DICTATION_WORDS
    return word_count(prose) >= enough and not one_question
