"""The owner's replies to a draft, read in code. Each is turned into the command that it stands for."""

import re

from crew.language import is_word
from crew.routing.intent import LEAD_IN

IT = r"(?: (?:it|this|that|this one|the (?:draft|post|piece|article)))?"
NUMBER = r"(?: (?:draft |piece )?#?(?P<piece>\d{1,9}))?(?: (?:version |v)(?P<version>\d{1,9}))?"
POLITE = r"please|thanks|thank you|cheers|great|nice|lovely|excellent|brilliant|now|then|and|just|as is|🙏|🎉|❤|🚀"
# These say what to do, whatever was asked.
EXPLICIT = (
    rf"(?:(?:i|you can|let's|can you|could you|go ahead and) )?"
    rf"(?:approved?|publish|ship(?= \w)|post(?= it| this)|release(?= it)|send it(?: out)?|go live){IT}"
    rf"(?: all)?{NUMBER}(?: (?:to|on) (?:the|my) (?:blog|site))?"
)
# These only agree, so they mean whatever was just asked.
ASSENT = (
    r"yes|yep|yeah|yup|y|sure|lgtm|perfect|(?:i )?love it|go ahead|go for it|do it|good to go|all good"
    r"|👍|✅|✔|👌|no changes"
    r"|(?:(?:it|that|this) )?(?:looks|sounds|reads|is) (?:good|great|fine|perfect)(?: to me)?"
)
# These may only mean "I saw it".
ACKNOWLEDGEMENT = r"ok|okay|k|fine|good|alright|cool"
DISSENT = re.compile(r"(?:no|nope|nah|n|not yet|not now|wait|hold on|👎)(?: thanks| thank you)?")
HOLD = re.compile(
    rf"(?:no |wait |please )*(?:(?:i )?(?:do not|don'?t|never|can'?t|cannot) (?:approve|publish|post|ship|send){IT}"
    r"|not approved|not yet|not now|wait(?= )|hold off)(?: yet| now| please| (?:until|till|for) [\w ]+)*"
)
REJECT = re.compile(
    rf"(?:no |please )*(?:reject(?:ed)?|scrap|discard|bin|trash|kill){IT}{NUMBER}"
    rf"|throw{IT} away|delete (?:it|the draft)"
)
BACK = re.compile(
    r"(?:(?:go |switch |roll )?back|revert|return|restore|use)(?: to)?(?: the)? "
    r"(?:(?:version |v)(?P<number>\d{1,9})|(?P<first>first|original) version|(?:previous|last|earlier) version)|go back"
)
CONFIRM = re.compile(
    r"(?:yes )?(?:that'?s|that is|those are|they'?re|all"
    r"|(?:finding |number )?(?P<numbers>\d+(?:(?: and)? \d+)*) (?:is|are))"
    r"(?: all)? (?:right|correct|true)"
)
QUOTED = r"""(?:"[^"]*"|“[^”]*”|'[^']*'|‘[^’]*’)"""
PAIR = rf"({QUOTED}) (?:with|to|by) ({QUOTED})"
REPLACE = re.compile(
    rf"{LEAD_IN}(?:replace|change) (?P<pairs>{PAIR}(?:(?:,|,? and)(?: replace| change)? {PAIR})*)\.?", re.I
)
SAID = re.compile(r"(?:no,? )?i said,? (?P<name>(?:\S+ ){0,3}?\S+?(?:,? not (?:\S+ ){0,3}?\S+?)?)[.!]?", re.I)
AGREES_BUT = re.compile(
    rf"(?:(?:{ASSENT}|{ACKNOWLEDGEMENT}|{POLITE}|approved?|no|not yet)[\s,.!]{{0,3}}){{1,4}}"
    r"(?:but|except|however|although|only|after you|once you|if you)\b\W*(?P<rest>.+)",
    re.I | re.S,
)


def normal(text: str) -> str:
    """Lower case, without closing punctuation or an emoji's skin tone. Quotes and question marks stay."""
    text = re.sub("[\U0001f3fb-\U0001f3ff\ufe0f]", "", text.lower().replace("’", "'"))
    return " ".join(re.sub(r"[.,!;:—–-]|(?=[👍✔✅👌🙏🎉❤🚀])", " ", text).split())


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
        # "Anyway, publish it" is only a way of talking.
        after = words[approval.start("needed") :].split()
        return " ".join(["/approve", _target(approval), *(word for word in ("all", "anyway") if word in after)])
    if _only(words.removesuffix("?"), EXPLICIT, around):
        return "/check_approval"
    agrees_but = AGREES_BUT.fullmatch(text.strip())
    if HOLD.fullmatch(normal(agrees_but["rest"]) if agrees_but else words):
        return "/hold"
    if rejection := REJECT.fullmatch(words):
        return f"/reject {_target(rejection)}"
    if back := BACK.fullmatch(words):
        return f"/back {'v1' if back['first'] else 'v' + back['number'] if back['number'] else ''}"
    if confirmation := CONFIRM.fullmatch(words):
        return f"/confirm {confirmation['numbers'] or ('all' if 'all' in words else '')}"
    if words in ("retry", "cancel", "help"):
        return f"/{words}"
    if replacement := REPLACE.fullmatch(text.strip()):
        return f"/replace -- {replacement['pairs']}"
    if said := SAID.fullmatch(text.strip()):
        # "I said Fernhill" corrects a name. "I said shorter" repeats feedback.
        name = said["name"]
        misheard = name[0].isupper() or " not " in name or not any(map(is_word, name.split()))
        return as_command(name) or f"/{'said' if misheard else 'revise'} -- {name}"
    if agrees_but:
        return f"/revise -- {agrees_but['rest']}"
    return ""


def _only(text: str, needed: str, allowed: str) -> re.Match[str] | None:
    """Matches a text made of one needed phrase, with nothing around it but allowed ones."""
    if len(text) > 80:
        return None
    return re.fullmatch(rf"(?:(?:{allowed}) ){{0,4}}(?P<needed>{needed})(?: (?:{allowed})){{0,4}}", text)


def _target(match: re.Match[str]) -> str:
    return f"#{match['piece'] or ''}.{match['version'] or ''}".removesuffix(".").removesuffix("#")
