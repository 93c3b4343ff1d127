"""A draft as the owner sees it: the text, its sources, its findings and what changed."""

import difflib
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from crew.checking.citing import weak_sources
from crew.checking.notation import Notation
from crew.checking.sentences import cited, plain, relabel, sentences
from crew.editorial.off_the_record import without
from crew.publishing.rendering import slug_of
from crew.publishing.threads import posts_of
from crew.text.language import LANGUAGES, content_roots, plural, shorten, word_count
from integrations.publishers.lengths import LIMITS
from memory import Memory
from memory.messages import GONE, Reply, button
from memory.records import OPEN, WRITING, Excerpt, Piece, SentenceKind, State, Version
from memory.releases import Release

MAX_CHANGES_SHOWN = 12
LONGEST_CHANGE = 600
TRACED: dict[SentenceKind, str] = {
    "own": "your own",
    "sourced": "from what was read",
    "derived": "worked out",
}
OWN_WORDS = "This version is as you left it, so it was not checked."
WITH_CHANNELS = " **Approve all** adds the channels; or approve them by name."


def present(memory: Memory, piece: Piece, since: Version | None = None, number: int | None = None) -> Reply:
    version, excerpts = memory.pieces.version(piece, number), memory.pieces.excerpts(piece)
    used = [excerpt for excerpt in excerpts if excerpt.number in cited(version.body)]
    places = list(dict.fromkeys((excerpt.title, excerpt.place) for excerpt in used if not excerpt.is_owners))
    labels = {e.number: f"[{places.index((e.title, e.place)) + 1}]" for e in used if not e.is_owners}
    facts = [
        f"**Draft #{piece.id}, version {version.number}**",
        plural(word_count(plain(version.body)), "word"),
    ]
    if piece.language != "en":
        facts.append(LANGUAGES.get(piece.language, piece.language))
    facts.append(f"${memory.trace.cost_of_piece(piece.id):.3f}")
    target: dict[str, Any] = {"piece": piece.id, "version": version.number}
    buttons = [
        button("Approve anyway" if version.problems else "Approve", "approve", anyway=bool(version.problems), **target),
        button("Revise", "revise", **target),
        button("Reject", "reject", **target),
    ]
    image = str(memory.folder / "images" / version.image) if version.image else ""
    channels = offered_channels(memory, piece, version)
    if channels and not version.problems:
        buttons.insert(1, button("Approve all", "approve", channels=["all"], **target))
    open_to_reply = piece.state in (State.WAITING, State.PAUSED)
    live = memory.releases.on_the_blog(piece.id)
    is_an_update = open_to_reply and live and live.is_public
    blocks = [
        " · ".join(facts),
        f"# {version.title}",
        relabel(version.body, labels),
        "---",
        *(_for_its_channel(piece, version, excerpts) if piece.channel else _details(piece, version, live)),
        f"**Your front matter**, before it gets the details above\n\n````\n{version.front_matter}\n````"
        if version.front_matter
        else "",
        _listed("Other titles", [f"{title} (say **title {n}**)" for n, title in enumerate(version.other_titles, 2)]),
        _listed("Changed", _changes(since, version)) if since else "",
        _listed("Sources", _sources(used, labels, weak_sources(version.body, excerpts))),
        f"**Image:** {version.image_alt} (`{image}`)" if image else "",
        _listed("For the channels", [_channel(release) for release in channels]),
        f"**From the writer:** {version.note}" if version.note else "",
        _listed("Notes", notes_on(piece, version)),
        _repairs(version),
        _findings(version),
        *_reviews(version),
        "The post on the blog stays as it is until you approve this." if is_an_update else "",
        _how_to_reply(piece, version, channels, memory) if open_to_reply else _how_it_stands(piece),
    ]
    text = "\n\n".join(filter(None, blocks))
    return Reply(text, "draft", piece.writer, piece.id, version.number, buttons if open_to_reply else (), image)


def for_a_model(memory: Memory, piece: Piece, version: Version | None, *, with_sources: bool) -> str:
    """Citation marks such as [e3] stay in if the excerpts that they name come along."""
    lines = [f"Piece #{piece.id}, by {piece.writer}, is {piece.state}."]
    excerpts = memory.pieces.excerpts(piece) if with_sources else []
    notation = Notation.beside(excerpts, version.body if version else "")
    if version:
        lines += [
            f"Version {version.number}, of {len(memory.pieces.versions(piece))}:",
            f"# {version.title}",
            notation.shown(version.body) if with_sources else plain(version.body),
            f"Description: {version.description}",
            f"Slug: {slug_of(piece, version.title)}. Tags: {', '.join(piece.tags) or 'none'}.",
            *([f"Categories: {', '.join(piece.categories)}."] if piece.categories else ()),
            *([f"Front matter, for replace_text only:\n{version.front_matter}"] if version.front_matter else ()),
            *(f"Other title: {title}" for title in version.other_titles),
            *(
                f"Send {r.id}, for {r.destination}, not approved: {channel_text(r)}"
                for r in offered_channels(memory, piece, version)
            ),
            *(f"Finding {n}, a {f.severity}: {f.reason}. {f.sentence}" for n, f in enumerate(version.findings, 1)),
            *(f"Note {n}, from {r.reviewer}: {r.advice} {r.sentence}" for n, r in enumerate(version.advice, 1)),
            *(
                f"The checker's correction {n}: “{r.finding.sentence}” became “{r.new}”, as {r.finding.reason}."
                for n, r in enumerate(version.repairs, 1)
            ),
        ]
    if with_sources:
        # What a recipe passed on may hold a note that is withheld now. The rest of it is among the excerpts.
        if piece.said and not piece.passed_by:
            lines.append(f"First said by the owner: {without(piece.brief.off_the_record, piece.said)}")
        for excerpt in excerpts:
            source = "the owner" if excerpt.is_owners else excerpt.place or excerpt.title
            lines.append(f"[{notation.letter}{excerpt.number}] From {source}: {excerpt.text}")
    return "\n".join(lines)


def offered_channels(memory: Memory, piece: Piece, version: Version) -> list[Release]:
    return [release for release in memory.releases.channels_offered(piece.id) if release.version == version.number]


def note_as_seen(memory: Memory, piece: Piece, number: int, chat: str) -> None:
    """For a version that the owner has read outside a chat, since only one that was shown can be approved."""
    conversation = memory.conversation
    if number and number == piece.version and not conversation.was_shown(piece.id, number, time.time()):
        reply = present(memory, piece)
        conversation.mark_delivered(replace(reply, id=conversation.post(chat, reply)))


def as_file(memory: Memory, piece: Piece, number: int | None = None) -> tuple[str, str]:
    """The name and text of a copy that the owner can edit and send back."""
    version = memory.pieces.version(piece, number)
    return f"draft-{piece.id}-v{version.number}.md", f"# {version.title}\n\n{plain(version.body)}\n"


def channel_text(release: Release) -> str:
    """A platform with a limit gets a post of its own, and any other channel the article."""
    return release.post["body"] if release.destination in LIMITS else "the whole article"


def _channel(release: Release) -> str:
    text = " ".join(channel_text(release).split())
    later = f" ({release.delay / 3600:.0f} h later)" if release.delay else ""
    return f"**{release.destination}**{later}: {text}"


def _listed(heading: str, items: Sequence[str]) -> str:
    return f"**{heading}**\n\n" + "\n".join(f"- {item}" for item in items) if items else ""


def _sources(used: Sequence[Excerpt], labels: dict[int, str], caveats: dict[str, str]) -> list[str]:
    lines = ["Your own words"] if any(excerpt.is_owners for excerpt in used) else []
    for excerpt in used:
        if excerpt.is_public:
            caveat = f" (readers are told: {caveats[excerpt.place]})" if excerpt.place in caveats else ""
            if excerpt.original:
                caveat += " (translated)"
            lines.append(f"{labels[excerpt.number]} {excerpt.title}: <{excerpt.place}>{caveat}")
        elif not excerpt.is_owners:
            label = labels[excerpt.number]
            lines.append(
                f"{label} {excerpt.place or excerpt.title} (not public: the post will not name it, "
                f"but the sentences marked {label} come from it)"
            )
    return list(dict.fromkeys(lines))


def _details(piece: Piece, version: Version, live: Release | None) -> list[str]:
    """A post keeps its address, whatever its title has become."""
    address = live.address if live and live.is_public else ""
    details = [f"**Stays at:** `{address}`" if address else f"**Slug:** `{slug_of(piece, version.title)}`"]
    details += [f"**Tags:** {', '.join(piece.tags)}"] if piece.tags else []
    details += [f"**Filed under:** {', '.join(piece.categories)}"] if piece.categories else []
    return [f"**Description:** {version.description}" if version.description else "", " · ".join(details)]


def _for_its_channel(piece: Piece, version: Version, excerpts: Sequence[Excerpt]) -> list[str]:
    if piece.channel not in LIMITS:
        return [f"**It goes only to {piece.channel}.**"]
    posts = posts_of(piece, version, excerpts)
    return [
        f"**It goes only to {piece.channel}, as {plural(len(posts), 'post')}:**",
        *(f"````\n{post}\n````" for post in posts),
    ]


def notes_on(piece: Piece, version: Version) -> list[str]:
    """How the owner's words were sorted is told with the first version only."""
    brief = piece.brief
    instructions = (text for text in brief.instructions if not (brief.subject and brief.subject in text))
    sorting = [
        f"Left out as {'off the record' if aside in brief.off_the_record else 'an aside'}: “{aside}”"
        for aside in brief.asides
        if content_roots(aside.replace(GONE, ""))
    ]
    sorting += [f"Taken as an instruction: “{text}”" for text in instructions]
    return [*piece.remarks, *(sorting if version.number == 1 else ())]


def _repairs(version: Version) -> str:
    lines = [
        f"{number}. ~~{repair.finding.sentence}~~ {repair.new or '(taken out)'} Why: {repair.finding.reason}."
        for number, repair in enumerate(version.repairs, 1)
    ]
    return "**Corrected before you saw it** (**put back 1** undoes the first)\n\n" + "\n".join(lines) if lines else ""


def checks_on(version: Version) -> str:
    """Counted when it is shown, since the owner may have settled a finding."""
    flagged = {finding.sentence for finding in version.findings if finding.kind != "banned"}
    texts = [sentence.text for sentence in sentences(version.body) if not sentence.is_heading]
    counts = Counter(version.kind_of(text) for text in texts if text not in flagged)
    counts["own"] += counts.pop("general", 0)
    traced, open_ones = sum(counts[kind] for kind in TRACED), sum(text in flagged for text in texts)
    kinds = ", ".join(f"{counts[kind]} {name}" for kind, name in TRACED.items() if counts[kind])
    tally = f"{traced} of {plural(traced + open_ones, 'factual sentence')} traced to a source" + (
        kinds and f": {kinds}"
    )
    others = f"; {counts['none']} with no claim" if counts["none"] else ""
    # A version of the first release has its count in its report.
    return " ".join([*[f"{tally}{others}."] * bool(version.kinds), *version.report])


def _findings(version: Version) -> str:
    lines = [
        f"{number}. {finding.severity.capitalize()}: {finding.reason}."
        + (f" “{finding.sentence}”" if finding.sentence else "")
        + (f" Source: *{finding.excerpt}*" if finding.excerpt else "")
        for number, finding in enumerate(version.findings, 1)
    ]
    report = OWN_WORDS if version.origin == "submitted" else f"**Checks:** {checks_on(version)}"
    return "\n\n".join(filter(None, [report, "\n".join(lines)]))


def _reviews(version: Version) -> list[str]:
    blocks = []
    for reviewer in dict.fromkeys(remark.reviewer for remark in version.reviews):
        lines = [
            f"- Note {number}{remark.sentence and f', on “{remark.sentence}”'}: {remark.advice}"
            for number, remark in enumerate(version.advice, 1)
            if remark.reviewer == reviewer
        ]
        failures = [
            f"could not read it. {r.advice}" for r in version.reviews if r.reviewer == reviewer and r.has_failed
        ]
        opening = f"**@{reviewer}** {' '.join(failures or ([] if lines else ['has no notes.']))}".strip()
        blocks.append("\n\n".join(filter(None, [opening, "\n".join(lines)])))
    return [*blocks, "The notes are only advice. **Act on note 1** has the writer follow one." * bool(version.advice)]


def _how_it_stands(piece: Piece) -> str:
    return "A new version is on its way." if piece.state in WRITING else f"This piece is {piece.standing}."


def _how_to_reply(piece: Piece, version: Version, channels: Sequence[Release], memory: Memory) -> str:
    if piece.wish:
        # The question about publishing it follows.
        return ""
    others = [other for other in memory.pieces.in_state(*OPEN) if other.id != piece.id]
    approve = f"approve {piece.id}" if others else "approve"
    how = f"Reply **{approve}** to publish it, or say what to change."
    if version.problems:
        vouch = " **that's right** if a sentence is true as it stands," * any(f.sentence for f in version.problems)
        how = f"Say what to change,{vouch} or **{approve} anyway**."
    return how + WITH_CHANNELS if channels else how


def _changes(old: Version, new: Version) -> list[str]:
    lines = []
    if old.title != new.title:
        lines.append(f"Title: ~~{old.title}~~ {new.title}")
    if old.image != new.image and new.image and old.title == new.title:
        lines.append("A new image")
    if old.description != new.description:
        lines.append(f"Description: ~~{old.description}~~ {new.description}".replace("~~~~ ", ""))
    lengths = [word_count(plain(version.body)) for version in (old, new)]
    if lengths[0] != lengths[1]:
        lines.append("From {} to {} words".format(*lengths))
    a, b = ([f"§ {s.text}" if s.is_heading else s.text for s in sentences(v.body)] for v in (old, new))
    lost, gained = ([text[2:] for text in x if text.startswith("§ ") and text not in y] for x, y in ((a, b), (b, a)))
    if len(lost) == len(gained):
        lines += [f"Heading: ~~{was}~~ {now}" for was, now in zip(lost, gained, strict=True)]
    else:
        lines += [f"Dropped the section “{heading}”" for heading in lost]
    edits = [step for step in difflib.SequenceMatcher(None, a, b, autojunk=False).get_opcodes() if step[0] != "equal"]
    for _, a_start, a_end, b_start, b_end in edits[:MAX_CHANGES_SHOWN]:
        gone, come = (
            shorten(" ".join(t for t in part if not t.startswith("§")), LONGEST_CHANGE)
            for part in (a[a_start:a_end], b[b_start:b_end])
        )
        lines.append(f"~~{gone}~~ {come}".strip() if gone else come and f"Added: {come}")
    if more := edits[MAX_CHANGES_SHOWN:]:
        lines.append(f"and {plural(len(more), 'more change')}")
    return list(filter(None, lines)) or [
        "Nothing: the text is the same. For a change, say which sentence is to go, or how it should read."
    ]
