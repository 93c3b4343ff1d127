"""Fetches public addresses, within limits of time, size and redirects."""

import ipaddress
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import httpx

from integrations.errors import ServiceError
from integrations.tls import trusted

MAX_BYTES = 10_000_000
MAX_SECONDS = 20
MAX_REDIRECTS = 5
USER_AGENT = "Mozilla/5.0 (compatible; Masthead)"


@dataclass(frozen=True)
class Fetched:
    url: str
    content_type: str
    body: bytes
    # The headers with which to ask whether it has changed. If it has not, the body is empty.
    validators: dict[str, str]


def resolve(host: str) -> list[str]:
    return [str(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class Fetcher:
    def __init__(self, allowed_hosts: Sequence[str], resolver: Callable[[str], list[str]] = resolve) -> None:
        self._allowed = {host.lower() for host in allowed_hosts}
        self._resolve = resolver

    def get(self, address: str, validators: Mapping[str, str] | None = None) -> Fetched:
        deadline = time.monotonic() + MAX_SECONDS
        try:
            url = httpx.URL(address)
            # No proxy: it would resolve the name again, out of the guard's sight.
            with httpx.Client(transport=httpx.HTTPTransport(verify=trusted()), timeout=MAX_SECONDS / 2) as client:
                for _ in range(MAX_REDIRECTS + 1):
                    response = self._open(client, url, validators or {})
                    if not response.has_redirect_location:
                        return _read(response, str(url), deadline)
                    response.close()
                    url = url.join(response.headers["location"])
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            raise ServiceError(f"{address} could not be reached ({error}); check the link.") from error
        raise ServiceError(f"{address} redirects more than {MAX_REDIRECTS} times; send the final link.")

    def _open(self, client: httpx.Client, url: httpx.URL, validators: Mapping[str, str]) -> httpx.Response:
        """Connects to the very address that was checked, so that a name cannot change its answer."""
        *others, last = self._checked_addresses(url)
        headers = {"Host": url.netloc.decode(), "User-Agent": USER_AGENT, **validators}

        def connect(address: str) -> httpx.Response:
            extensions = {"sni_hostname": url.raw_host.decode()}
            request = client.build_request("GET", url.copy_with(host=address), headers=headers, extensions=extensions)
            return client.send(request, stream=True)

        for address in others:
            try:
                return connect(address)
            except httpx.ConnectError:
                continue
        return connect(last)

    def _checked_addresses(self, url: httpx.URL) -> list[str]:
        if url.scheme not in ("http", "https") or not url.host:
            raise ServiceError(f"{url} is not a web address; send an http or https link.")
        addresses = self._resolve(url.raw_host.decode())
        if url.host not in self._allowed and not all(map(_is_public, addresses)):
            raise ServiceError(
                f"{url.host} is a private address; to read it, add it to allowed_hosts in masthead.yaml."
            )
        return addresses


def _is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return parsed.is_global and not parsed.is_multicast


def _read(response: httpx.Response, url: str, deadline: float) -> Fetched:
    if not response.is_success and response.status_code != httpx.codes.NOT_MODIFIED:
        raise ServiceError(f"{url} answered {response.status_code} {response.reason_phrase}; check the link.")
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_BYTES or time.monotonic() > deadline:
            raise ServiceError(f"{url} is over the limit of 10 MB or {MAX_SECONDS} seconds; paste its text.")
    pairs = (("If-None-Match", "etag"), ("If-Modified-Since", "last-modified"))
    validators = {ask: response.headers[given] for ask, given in pairs if given in response.headers}
    return Fetched(url, response.headers.get("content-type", "").split(";")[0].strip().lower(), bytes(body), validators)
