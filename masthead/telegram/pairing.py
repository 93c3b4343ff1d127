"""Who the owner is: set by id, or whoever first sends the code that the terminal shows."""

import secrets
import time
from collections import Counter
from collections.abc import Callable

from integrations.errors import MastheadError
from memory.store import Store

CODE_SECONDS = 600
GUESSES_EACH = 5
GUESSES_IN_ALL = 30
# No letters that look like digits.
ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


class Pairing:
    def __init__(self, store: Store, configured: str | None, show: Callable[[str], None]) -> None:
        if configured and not configured.isdecimal():
            raise MastheadError("TELEGRAM_OWNER_ID must be a number, not a name; remove it to pair with a code.")
        self._store, self._show = store, show
        self.owner: int | None = int(configured) if configured else store.kept("telegram owner")
        self._code, self._expires = "", 0.0
        self._guesses: Counter[int] = Counter()

    def renew(self) -> None:
        """Shows a new code if one is needed and the last has expired."""
        if self.owner is None and time.monotonic() >= self._expires:
            self._code = "".join(secrets.choice(ALPHABET) for _ in range(8))
            self._expires = time.monotonic() + CODE_SECONDS
            self._guesses.clear()
            self._show(f"To pair, send the bot this code within {CODE_SECONDS // 60} minutes: {self._code}")

    def tries(self, sender: int, text: str) -> bool:
        """True if this made the sender the owner."""
        guess = text.removeprefix("/start").strip().upper()
        spent = self._guesses[sender] >= GUESSES_EACH or self._guesses.total() >= GUESSES_IN_ALL
        if self.owner is not None or not guess or spent or time.monotonic() >= self._expires:
            return False
        self._guesses[sender] += 1
        if not secrets.compare_digest(guess.encode(), self._code.encode()):
            return False
        self._store.keep("telegram owner", sender)
        self.owner = sender
        self._show(f"Paired with Telegram user {sender}.")
        return True
