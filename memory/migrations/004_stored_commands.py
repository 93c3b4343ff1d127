"""Buttons held slash commands, and feedback was loosely keyed. Both become typed data."""

import re
from typing import Any

from memory.store import Store

COMMAND = re.compile(r"/(\w+)(?: +#(\d+)(?:\.(\d+))?)?(?: +(?:--(?: |$))?(.*))?", re.S)
SEARCH = re.compile(r"@\S+ search (my notes|the web) for (.*)", re.S)
APPROVAL = re.compile(r"(.*?)(?:on (\d{4}-\d\d-\d\d at \d\d:\d\d))?", re.S)
REMINDER = re.compile(r"(In an hour|Tomorrow) ?(?:(?:to|that|about) )?(.*)", re.S)
REPLACEMENT = re.compile(r"""["“'‘]([^"“”]*?)["”'’] (?:with|to|by) ["“'‘]([^"“”]*)["”'’]""")
# Each old command's action, and the field that took its argument. "Which draft?" could store most of them.
ACTIONS = {
    "add": ("add_material", "words"),
    "apply": ("apply_change", "change"),
    "arrived": ("mark_arrived", "send"),
    "cms_draft": ("save_as_blog_draft", ""),
    "decline": ("decline", "change"),
    "delete_file": ("delete_file", "path"),
    "describe": ("set_description", "text"),
    "edit": ("use_edited_file", ""),
    "hold": ("decline", ""),
    "link": ("link_to_post", "linked"),
    "photo": ("use_photo", ""),
    "redraft": ("redraft", "rule"),
    "release": ("release", "send"),
    "resend": ("resend", "send"),
    "revise": ("revise", "feedback"),
    "separate": ("separate", "message"),
    "show": ("show_draft", ""),
    "skip": ("skip_send", "send"),
    "slug": ("set_post_details", "slug"),
    "story": ("write_story", "story"),
    "title": ("take_other_title", "number"),
    "undo": ("undo", "change"),
    "unremind": ("cancel_reminder", "reminder"),
    "write": ("start_piece", "idea"),
}


def migrate(store: Store) -> None:
    _convert_buttons(store)
    for row in store.rows("SELECT id, feedback FROM pieces WHERE feedback != '[]'"):
        store.update("pieces", {"id": row["id"]}, feedback=list(map(_feedback, row["feedback"])))
    # A question lapsed with the owner's next message, and must not open again. Its buttons still work.
    store.rows(
        """UPDATE outbox SET settled = 1 WHERE kind = 'question' AND delivered_at < (SELECT max(sent_at) FROM inbox
           WHERE inbox.chat = outbox.chat AND answered_at IS NOT NULL)"""
    )
    # The night passed over what had become a piece or a change. It now goes by what was done for a message.
    store.rows(
        """UPDATE inbox SET done = json_array(json_object('name', 'earlier')) WHERE answered_at IS NOT NULL AND id IN
           (SELECT cause FROM outbox WHERE piece IS NOT NULL OR buttons != '[]' UNION SELECT message FROM changes)"""
    )


def _convert_buttons(store: Store) -> None:
    orders = {}
    for row in store.rows("SELECT id, buttons, cause FROM outbox WHERE buttons != '[]'"):
        for button in row["buttons"]:
            command = button.pop("command").strip()
            button["order"] = orders[command] = _order(command, row["cause"])
            if command.startswith("/angle") and button["label"].isdecimal():
                button["answers"] = [button["label"]]
        store.update("outbox", {"id": row["id"]}, buttons=row["buttons"])
    # A press that is still waiting was stored as its button's command.
    for row in store.rows("SELECT id, text FROM inbox WHERE answered_at IS NULL"):
        if order := orders.get(row["text"].strip()):
            store.update("inbox", {"id": row["id"]}, order=order)


def _feedback(old: dict[str, Any]) -> dict[str, Any]:
    kind = "rule" if old.get("rule") else "words"
    return {"kind": kind, "text": old["text"], "version": old["version"], "by_assistant": old.get("chat") == "mcp"}


def _order(command: str, request: int | None) -> dict[str, Any]:
    """`request` is the message that the button's reply answered."""
    if search := SEARCH.fullmatch(command):
        return {"name": "search_notes" if search[1] == "my notes" else "search_web", "arguments": {"query": search[2]}}
    if not (parts := COMMAND.fullmatch(command)):
        # Forgetting can have erased its words. It stays, because Telegram knows a button by its place.
        return {"name": "decline"}
    old, piece, version, argument = parts[1], parts[2], parts[3], (parts[4] or "").strip()
    name, arguments = _action(old, argument, request)
    target = {field: int(number) for field, number in (("piece", piece), ("version", version)) if number}
    # That command only asked whether to publish.
    return {"name": name, "arguments": target | arguments, "origin": "read" if old == "check_approval" else "exact"}


def _action(old: str, argument: str, request: int | None) -> tuple[str, dict[str, Any]]:
    numbers = re.findall(r"\d+", argument)
    match old:
        case "approve" | "check_approval" if approval := APPROVAL.fullmatch(argument):
            words = re.findall(r"[a-z_]+", approval[1].lower()) if old == "approve" else []
            channels = [word for word in words if word not in ("anyway", "and", "the", "for", "on")]
            return "approve", {"channels": channels, "anyway": "anyway" in words, "when": approval[2] or ""}
        case "angle" if argument.isdecimal() or not argument:
            return "choose_angle", {"number": argument or 1}
        case "angle":
            return "choose_angle", {"number": 0, "words": argument}
        case "back":
            return "go_back", {"number": numbers[0] if numbers else 0}
        case "channel":
            channel, _, text = argument.partition(":")
            return "set_channel_text", {"channel": channel.strip(), "text": text.strip()}
        case "confirm":
            return "settle_findings", {"findings": numbers, "every_one": argument == "all"}
        case "erase":
            return "forget", {"about": argument, "confirmed": True, "request": request}
        case "move":
            return "move_send", {"when": argument.removeprefix("to ").rstrip(".!")}
        case "remind" if reminder := REMINDER.fullmatch(argument):
            return "remind", {"when": reminder[1], "text": reminder[2] or "you asked me to remind you now"}
        case "replace" if pair := REPLACEMENT.fullmatch(argument):
            return "replace_text", {"old": pair[1], "new": pair[2]}
        case "replace":
            return "revise", {"feedback": f"Replace {argument}"}
        case "retry" if argument == "spend more":
            return "spend_more", {}
        case "said":
            meant, _, heard = (part.strip(' ,"“”') for part in argument.partition(" not "))
            return "correct_transcript", {"meant": meant, "heard": heard}
        case "tags":
            return "set_post_details", {"tags": "" if argument.lower() == "none" else argument}
    name, field = ACTIONS.get(old, (old, ""))
    return name, {field: argument} if field and argument else {}
