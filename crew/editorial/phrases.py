"""The owner's replies to a draft, read in code. Each is turned into the command that it stands for."""

import re

from crew.routing.intent import LEAD_IN

IT = r"(?: (?:it|this|that|this one|the (?:draft|post|piece|article)))?"
NUMBER = r"(?: (?:draft |piece )?#?(?P<piece>\d{1,9}))?(?: (?:version |v)(?P<version>\d{1,9}))?"
POLITE = r"please|thanks|thank you|cheers|great|nice|lovely|excellent|brilliant|now|then|and|just|as is|🙏|🎉|❤|🚀"
# These say what to do, whatever was asked.
EXPLICIT = (
    rf"(?:(?:i|you can|let's|can you|could you|go ahead and) )?"
    rf"(?:approved?|publish|ship(?= \w)|post(?= it| this)|release(?= it)|send it out){IT}(?: all)?{NUMBER}"
)
# These only agree, so they mean whatever was just asked.
ASSENT = (
    r"yes|yep|yeah|yup|y|sure|lgtm|perfect|love it|go ahead|go for it|do it|good to go|all good|👍|✅|👌"
    r"|(?:(?:it|that|this) )?(?:looks|sounds|reads) (?:good|great|fine|perfect)(?: to me)?"
)
# These may only mean "I saw it".
ACKNOWLEDGEMENT = r"ok|okay|k|fine|good|alright|cool"
DISSENT = re.compile(r"(?:no|nope|nah|n|not yet|not now|wait|hold on|👎)(?: thanks| thank you)?")
HOLD = re.compile(
    rf"(?:no |wait |please )*(?:(?:i )?(?:do not|don'?t|never|can'?t|cannot) (?:approve|publish|post|ship|send){IT}"
    r"|not approved|hold off)(?: yet| now| please)*"
)
REJECT = re.compile(rf"(?:no |please )*(?:reject(?:ed)?|scrap|discard|bin|trash|kill){IT}{NUMBER}|throw{IT} away")
BACK = re.compile(
    r"(?:(?:go |switch |roll )?back|revert|return|restore|use)(?: to)?(?: the)? "
    r"(?:(?:version |v)(?P<number>\d{1,9})|(?P<first>first|original) version|(?:previous|last|earlier) version)"
)
CONFIRM = re.compile(
    r"(?:yes )?(?:that'?s|that is|those are|they'?re|all"
    r"|(?:finding |number )?(?P<numbers>\d+(?:(?: and)? \d+)*) (?:is|are))"
    r"(?: all)? (?:right|correct|true)"
)
REPLACE = re.compile(
    rf"{LEAD_IN}(?:replace|change) "
    r"(?P<pair>(?:[\"“].+?[\"”]|['‘].+?['’]) (?:with|to|by) (?:[\"“].*[\"”]|['‘].*['’]))\.?",
    re.I | re.S,
)
SAID = re.compile(r"(?:no,? )?i said,? (?P<name>(?:\S+ ){0,3}?\S+?(?:,? not (?:\S+ ){0,3}?\S+?)?)[.!]?", re.I)
AGREES_BUT = re.compile(
    rf"(?:(?:{ASSENT}|{ACKNOWLEDGEMENT}|{POLITE}|approved?|no|not yet)\W+){{1,4}}"
    r"(?:but|except|however|although|only|after you|once you|if you)\b\W*(?P<rest>.+)",
    re.I | re.S,
)


def normal(text: str) -> str:
    """Lower case, without closing punctuation or an emoji's skin tone. Quotes and question marks stay."""
    text = re.sub("[\U0001f3fb-\U0001f3ff\ufe0f]", "", text.lower().replace("’", "'"))
    return " ".join(re.sub(r"[.,!;:—–-]|(?=[👍✅👌🙏🎉❤🚀])", " ", text).split())


def yes_or_no(text: str) -> str:
    """ "yes", "ok" or "no" if that is all that the text says, else nothing."""
    text = normal(text)
    if DISSENT.fullmatch(text):
        return "no"
    for answer, phrases in (("yes", ASSENT), ("ok", ACKNOWLEDGEMENT)):
        if _only(text, phrases, f"{phrases}|{ACKNOWLEDGEMENT}|{POLITE}"):
            return answer
    return ""


def as_command(text: str) -> str:
    """Empty unless the whole text is one of the replies that code acts on."""
    words = normal(text)
    around = f"{ASSENT}|{ACKNOWLEDGEMENT}|{POLITE}|anyway"
    if approval := _only(words, EXPLICIT, around):
        return f"/approve {_target(approval)}{' anyway' * ('anyway' in words)}"
    if HOLD.fullmatch(words):
        return "/hold"
    if rejection := REJECT.fullmatch(words):
        return f"/reject {_target(rejection)}"
    if back := BACK.fullmatch(words):
        return f"/back {'v1' if back['first'] else 'v' + back['number'] if back['number'] else ''}"
    if confirmation := CONFIRM.fullmatch(words):
        return f"/confirm {confirmation['numbers'] or ('all' if 'all' in words else '')}"
    if words in ("retry", "cancel", "help"):
        return f"/{words}"
    for command, pattern in (("replace", REPLACE), ("said", SAID), ("revise", AGREES_BUT)):
        if match := pattern.fullmatch(text.strip()):
            return f"/{command} -- {match[1]}"
    return ""


def _only(text: str, needed: str, allowed: str) -> re.Match[str] | None:
    """Matches a text made of one needed phrase, with nothing around it but allowed ones."""
    if len(text) > 80:
        return None
    return re.fullmatch(rf"(?:(?:{allowed}) ){{0,4}}(?:{needed})(?: (?:{allowed})){{0,4}}", text)


def _target(match: re.Match[str]) -> str:
    return f"#{match['piece'] or ''}.{match['version'] or ''}".removesuffix(".").removesuffix("#")
