"""Caches for work on a text, which is asked for many times while that text is in hand and seldom after."""

from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")
MOST_TEXTS = 10_000
_clearers: list[Callable[[], None]] = []


def recent(function: Callable[P, T]) -> Callable[P, T]:
    cached = lru_cache(MOST_TEXTS)(function)
    _clearers.append(cached.cache_clear)
    return cast(Callable[P, T], cached)


def forget_recent() -> None:
    for clear in _clearers:
        clear()
