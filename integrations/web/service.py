"""One JSON request to a service that the owner has set up."""

from collections.abc import Mapping
from typing import Any

from integrations.errors import ServiceError
from integrations.tls import trusted

TIMEOUT_SECONDS = 45


def call_service(
    name: str, method: str, url: str, refusals: Mapping[int, ServiceError], token: str = "", **request: Any
) -> Any:
    import httpx

    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        response = httpx.request(method, url, headers=headers, timeout=TIMEOUT_SECONDS, verify=trusted(), **request)
        if response.status_code in refusals:
            raise refusals[response.status_code]
        return response.raise_for_status().json()
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        fix = "try again later" if status in (408, 429) or status >= 500 else "check its address and key"
        raise ServiceError(f"{name} answered {status}; {fix}.") from error
    except httpx.HTTPError as error:
        raise ServiceError(f"{name} could not be reached ({error}); check the network and its address.") from error
    except ValueError as error:
        raise ServiceError(f"{name} did not answer in JSON; check its address.") from error
