"""What the owner is told about a release."""

from crew.publishing.threads import NEXT_POST
from integrations.publishers.interface import Receipt
from integrations.publishers.lengths import as_thread, with_link
from memory import Memory
from memory.messages import Reply, button
from memory.releases import ARCHIVE, BLOG, Release


def label(memory: Memory, release: Release) -> str:
    what = memory.pieces[release.piece].label if release.piece else f"“{release.post['title']}”"
    if release.post.get("parts", 0) > 1:
        what += f" (post {release.part} of {release.post['parts']})"
    return what if release.destination == BLOG else f"{what} for {release.destination}"


def sent_reply(memory: Memory, release: Release, receipt: Receipt) -> Reply:
    what = label(memory, release)
    if not release.is_public:
        return _told(f"{what} is now a hidden draft on the blog.", receipt.note, _still_out(memory, release.piece))
    where = f"<{receipt.address}>" if receipt.address.startswith("http") else f"`{receipt.address}`"
    held = memory.releases.on_the_blog(release.piece) if release.destination == BLOG else None
    if held and held.is_public and not receipt.is_for_later:
        return _told(f"Published the changes to {what}, at {where}.", receipt.note, _still_out(memory, release.piece))
    more = still_to_approve(memory, release.piece) if release.destination == BLOG else ""
    done = f"The blog has {what}, for {where}." if receipt.is_for_later else f"Published {what} to {where}."
    return _told(done, receipt.note, more)


def _told(*sentences: str) -> Reply:
    return Reply(" ".join(filter(None, sentences)))


def _still_out(memory: Memory, piece: int | None) -> str:
    """A correction to the article does not reach what announced it."""
    sent = memory.releases.in_state("sent", piece=piece) if piece else []
    names = dict.fromkeys(release.destination for release in sent if release.destination not in (BLOG, ARCHIVE))
    return f"What went to {' and '.join(names)} stays as it was. I cannot change that." if names else ""


def still_to_approve(memory: Memory, piece: int | None) -> str:
    names = " or ".join(release.destination for release in memory.releases.channels_offered(piece))
    return f"Nothing goes to {names} unless you approve that too." if names else ""


def to_paste(release: Release, link: str) -> list[str]:
    body: str = release.post["body"]
    if release.part:
        return body.split(NEXT_POST)
    return as_thread(body, link) if release.destination == "x" else [with_link(body, link)]


def handed_reply(memory: Memory, release: Release, link: str) -> Reply:
    parts = to_paste(release, link)
    opening = f"{label(memory, release)}, ready to paste. Say **posted** when it is."
    text = "\n\n".join([opening, *(f"````\n{part}\n````" for part in parts)])
    return Reply(text, "question", buttons=[button("Posted", "mark_arrived", "posted", "done", send=release.id)])


def failed_reply(memory: Memory, release: Release, reason: str) -> Reply:
    what = label(memory, release)
    if not release.is_public:
        return Reply(f"{what} is as it was on the blog. {reason} Then ask again.", "error")
    again = "Then approve it again." if release.is_the_piece else f"`/resend {release.id}` tries again."
    again += " The posts before it are out, and will not be sent twice." if release.part > 1 else ""
    return Reply(f"{what} was not published. {reason} {again}", "error")


def uncertain_reply(memory: Memory, release: Release, reason: str) -> Reply:
    buttons = [
        button("It arrived", "mark_arrived", "it arrived", "arrived", send=release.id),
        button("Send again", "resend", "send again", "send it again", send=release.id),
        button("Leave it", "skip_send", "leave it", send=release.id),
    ]
    text = f"I cannot tell whether {label(memory, release)} went out. {reason}"
    return Reply(f"{text} Look, then say **it arrived**, **send again** or **leave it**.", "question", buttons=buttons)
