"""What the owner is told about a release."""

from integrations.publishers.interface import Receipt
from integrations.publishers.lengths import as_thread, with_link
from memory import Memory
from memory.messages import Button, Reply
from memory.releases import BLOG, Release


def label(memory: Memory, release: Release) -> str:
    what = memory.pieces[release.piece].label if release.piece else f"“{release.post['title']}”"
    return what if release.destination == BLOG else f"{what} for {release.destination}"


def sent_reply(memory: Memory, release: Release, receipt: Receipt) -> Reply:
    what = label(memory, release)
    if release.destination in ("x", "linkedin"):
        body, link = release.post["body"], receipt.address
        parts = as_thread(body, link) if release.destination == "x" else [with_link(body, link)]
        text = "\n\n".join(
            [f"{what}, ready to paste. Say **posted** when it is.", *(f"````\n{part}\n````" for part in parts)]
        )
        return Reply(text, "question", buttons=[Button("Posted", f"/arrived {release.id}", ["posted", "done"])])
    where = f"<{receipt.address}>" if receipt.address.startswith("http") else f"`{receipt.address}`"
    done = (
        f"Published {what} to {where}." if release.is_public else f"{what} is a draft on the blog, hidden from readers."
    )
    waiting = [other.destination for other in memory.releases.in_state("offered", piece=release.piece)]
    more = f"Still to approve: {', '.join(waiting)}." * bool(
        waiting and release.destination == BLOG and release.is_public
    )
    return Reply(" ".join(filter(None, [done, receipt.note, more])))


def uncertain_reply(memory: Memory, release: Release, reason: str) -> Reply:
    buttons = [
        Button("It arrived", f"/arrived {release.id}", ["it arrived", "arrived"]),
        Button("Send again", f"/resend {release.id}", ["send again", "send it again"]),
    ]
    text = f"I cannot tell whether {label(memory, release)} went out. {reason}"
    return Reply(f"{text} Look, then say **it arrived** or **send again**.", "question", buttons=buttons)
