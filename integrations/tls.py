"""The certificates that a connection trusts. Reading them takes longer than many a request, so it is done once."""

from functools import cache
from ssl import SSLContext

import httpx


@cache
def trusted() -> SSLContext:
    return httpx.create_ssl_context()
