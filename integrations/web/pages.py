"""The main text of a web page."""

from collections.abc import Sequence

from integrations.documents import Document, from_html, from_markdown
from integrations.errors import InputError
from integrations.files import decode


class Pages:
    def __init__(self, allowed_hosts: Sequence[str]) -> None:
        self._allowed_hosts = allowed_hosts

    def read(self, url: str) -> Document:
        from integrations.web.fetcher import Fetcher

        page = Fetcher(self._allowed_hosts).get(url)
        if page.content_type in ("text/plain", "text/markdown"):
            return from_markdown(decode(page.body, url), url)
        if page.content_type and "html" not in page.content_type:
            raise InputError(f"{url} is {page.content_type}, which I cannot read; paste its text.")
        return from_html(page.body, url)
