"""The HTTP application."""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI
from fastapi.responses import JSONResponse


def build_site(health: Callable[[], dict[str, Any]]) -> FastAPI:
    site = FastAPI(openapi_url=None)

    @site.get("/healthz")
    async def healthz() -> JSONResponse:
        state = health()
        return JSONResponse(state, 200 if state["ok"] else 503)

    return site
