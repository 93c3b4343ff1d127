"""JSON requests to a destination, with each failure sorted by whether the request may have taken effect."""

import contextlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from integrations.publishers.interface import NotSent, Refused, Unclear
from integrations.tls import trusted

TIMEOUT_SECONDS = 45
LONGEST_WAIT_SECONDS = 86_400


@dataclass(frozen=True)
class Api:
    name: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    # The variables to correct when it refuses the login.
    login: str = ""
    # What to correct when it is not found there.
    address: str = "its address"

    def call(
        self,
        method: str,
        path: str,
        *,
        harmless: bool = False,
        expect: tuple[int, ...] = (),
        seconds: float = TIMEOUT_SECONDS,
        proof: str = "",
        **request: Any,
    ) -> Any:
        """A `harmless` request publishes nothing, so a lost answer is not unclear. `expect` lists errors to return.

        `proof` is a key that the right service's answer always has, so that without it the address is wrong.
        """
        import httpx

        lost = NotSent if harmless or method == "GET" else Unclear
        # A send is tried again without the owner, and a probe is not.
        later = "; try again later" if proof else ""
        headers = {"User-Agent": "Masthead", **self.headers, **request.pop("headers", {})}
        try:
            url = self.url.rstrip("/") + path
            response = httpx.request(method, url, headers=headers, timeout=seconds, verify=trusted(), **request)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.UnsupportedProtocol, httpx.InvalidURL) as error:
            raise NotSent(f"{self.name} could not be reached ({error}); check {self.address}.") from error
        except httpx.HTTPError as error:
            raise lost(f"{self.name} gave no answer ({type(error).__name__}){later}.") from error
        status, reason = response.status_code, " ".join(response.text.split())[:200]
        if status == 429:
            raise NotSent(f"{self.name} is limiting the rate{later}.", _seconds_to_wait(response.headers))
        if status >= 500 and status not in expect:
            raise lost(f"{self.name} answered {status}{later}.")
        elsewhere = Refused(f"{self.name} does not answer at {self.url}; check {self.address}.")
        if proof and status in (404, 405):
            raise elsewhere
        if 300 <= status < 400:
            target = response.headers.get("location", "").partition("?")[0]
            raise Refused(f"{self.name} redirects to {target or 'another address'}; check {self.address}.")
        if status >= 400 and status not in expect:
            fix = f"; check {self.login} in .env" if proof or status in (401, 403) else ""
            raise Refused(f"{self.name} refused with {status} ({reason}){fix}.")
        try:
            answer = response.json() if response.content else {}
        except ValueError as error:
            raise (elsewhere if proof else lost(f"{self.name} did not answer in JSON.")) from error
        if proof and not (isinstance(answer, dict) and proof in answer):
            raise elsewhere
        return answer


def _seconds_to_wait(headers: Mapping[str, str]) -> float:
    """Resend gives seconds, Bluesky a Unix time, and Mastodon a date."""
    seconds = 0.0
    with contextlib.suppress(ValueError):
        if "retry-after" in headers:
            seconds = int(headers["retry-after"])
        elif "ratelimit-reset" in headers:
            seconds = int(headers["ratelimit-reset"]) - time.time()
        elif "x-ratelimit-reset" in headers:
            seconds = datetime.fromisoformat(headers["x-ratelimit-reset"]).timestamp() - time.time()
    return min(seconds, LONGEST_WAIT_SECONDS)
