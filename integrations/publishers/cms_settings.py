"""What WordPress and Ghost take from the owner's front matter, and what they would do to the text."""

import re
from datetime import datetime
from typing import Any

from integrations.documents import from_markdown
from integrations.errors import InputError
from integrations.markdown import parser
from integrations.publishers.html import STORED_IMAGE, renderer, without_more
from integrations.publishers.interface import Post

KEYS_WITH_A_PLACE = {"title", "description", "summary", "excerpt", "slug", "tags", "draft", "date", "categories"}


def date_of(post: Post) -> datetime | None:
    """Without a zone, it is meant in the blog's own."""
    try:
        return datetime.fromisoformat(str(_front_matter(post).get("date")))
    except ValueError:
        return None


def categories_of(post: Post) -> list[str]:
    given = list(post.categories) or _front_matter(post).get("categories") or []
    names = given if isinstance(given, list) else str(given).split(",")
    return [str(name).strip() for name in names if name is not None and str(name).strip()]


def scheduled_note(cms: str, date: str) -> str:
    return f"It is not public yet: {cms} has scheduled it for its date, {date[:16].replace('T', ' ')} UTC."


def cautions_for(post: Post, cms: str) -> list[str]:
    # What an old post's Markdown shows is on the blog already.
    return _about_front_matter(post, cms) + ([] if post.is_old else _about_text(post, cms))


def _about_front_matter(post: Post, cms: str) -> list[str]:
    given, date, cautions = _front_matter(post), date_of(post), []
    unused = [key for key in given if key not in KEYS_WITH_A_PLACE and not re.search(STORED_IMAGE, str(given[key]))]
    if unused:
        cautions.append(f"{cms} has no place for this front matter, so it is left out: {', '.join(unused)}.")
    if given.get("date") and not date:
        cautions.append(f"The date '{given['date']}' is left out; write it as year-month-day.")
    if date and date > datetime.now(date.tzinfo):
        cautions.append(f"Its date, {date:%Y-%m-%d %H:%M}, is in the future, so {cms} will hold it back until then.")
    return cautions


def _about_text(post: Post, cms: str) -> list[str]:
    body, cautions = without_more(post.body), []
    finding_html = parser()
    finding_html.options["html"] = True
    tokens = [inner for token in finding_html.parse(body) for inner in token.children or [token]]
    if html := [token.content for token in tokens if token.type in ("html_block", "html_inline")]:
        example = html[0].strip().splitlines()[0][:60]
        cautions.append(f"On {cms}, HTML such as `{example}` will show as text.")
    found: dict[str, Any] = {}
    if players := sum(token.type == "html_block" for token in renderer(post).parse(body, found)):
        cautions.append(
            "A video's address becomes a player." if players == 1 else f"{players} videos' addresses become players."
        )
    footnotes = found.get("footnotes", {}).get("refs", {})
    if unused := [f"[^{label[1:]}]" for label, number in footnotes.items() if number < 0]:
        cautions.append(f"Footnotes that nothing refers to are left out: {', '.join(unused)}.")
    return cautions


def _front_matter(post: Post) -> dict[str, Any]:
    try:
        return from_markdown(f"{post.front_matter}\n", "the post").meta
    except InputError:
        # The owner is told of invalid front matter when the file is submitted.
        return {}
