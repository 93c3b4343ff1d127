"""The main text of a web page."""

import re

from integrations.formats.markup import keep_meaning


def read_page(data: bytes) -> tuple[str, str, dict[str, str]]:
    """Its title, its text, and its author and date if it gives them."""
    import trafilatura

    tree = trafilatura.load_html(data)
    if tree is None:
        return "", "", {}
    keep_meaning(tree)
    page = trafilatura.bare_extraction(tree, include_comments=False, with_metadata=True)
    if page is None or isinstance(page, dict):
        return "", "", {}
    about = {key: value for key, value in (("author", page.author), ("date", page.date)) if value}
    return page.title or "", re.sub(r"\n+", "\n\n", page.text or ""), about
