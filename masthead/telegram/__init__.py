"""Telegram as a front door."""

import asyncio
import contextlib

CHAT = "telegram"


async def wait_for(event: asyncio.Event, seconds: float | None) -> None:
    """Until the event is set or the time is up. Clears it, ready for the next time."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    event.clear()


def back_off(failures: int) -> float:
    return float(min(30, 0.1 * 2 ** min(failures, 10)))
