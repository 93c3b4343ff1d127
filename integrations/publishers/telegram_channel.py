"""A Telegram channel. A send cannot be looked for or repeated safely."""

import asyncio
from dataclasses import dataclass

from integrations.publishers.interface import Attempt, NotSent, Post, Receipt, Refused, Unclear
from integrations.publishers.lengths import with_link


@dataclass(frozen=True)
class TelegramChannel:
    token: str
    url: str | None
    channel: str
    repeatable_seconds: float = 0

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError

        from integrations.telegram.client import never_left, seconds_to_wait

        try:
            return asyncio.run(self._send(with_link(post.body, post.link)))
        except RetryAfter as error:
            raise NotSent("Telegram is limiting the rate.", seconds_to_wait(error)) from error
        except TelegramError as error:
            if isinstance(error, BadRequest) or not isinstance(error, NetworkError):
                raise Refused(
                    f"Telegram refused ({error}); make the bot an administrator of {self.channel}."
                ) from error
            raise (NotSent if never_left(error) else Unclear)(f"Telegram gave no clear answer ({error}).") from error

    async def _send(self, text: str) -> Receipt:
        from integrations.telegram.client import make_bot

        bot = make_bot(self.token, self.url)
        try:
            sent = await bot.send_message(self.channel, text)
        finally:
            await bot.request.shutdown()
        return Receipt(sent.link or self.channel, str(sent.message_id))
