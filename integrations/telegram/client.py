"""The bot's connection, and what its failures mean."""

from datetime import timedelta

import httpx
from telegram import Bot
from telegram.error import NetworkError, RetryAfter
from telegram.request import HTTPXRequest

from integrations.tls import trusted

OFFICIAL_URL = "https://api.telegram.org"


def make_bot(token: str, origin: str | None) -> Bot:
    origin = (origin or OFFICIAL_URL).rstrip("/")
    # The default of 5 s gives up on sends that then arrive all the same.
    request = HTTPXRequest(
        connection_pool_size=8,
        read_timeout=30,
        write_timeout=30,
        connect_timeout=10,
        httpx_kwargs={"verify": trusted()},
    )
    return Bot(token, base_url=f"{origin}/bot", base_file_url=f"{origin}/file/bot", request=request)


def seconds_to_wait(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def may_have_arrived(error: NetworkError) -> bool:
    """True if the request left and no answer came. A failure to connect, or an error status, is a clear no."""
    return isinstance(error.__cause__, httpx.TransportError) and not never_left(error)


def never_left(error: NetworkError) -> bool:
    return isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout)
