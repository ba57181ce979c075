"""Checks run side by side, a few at a time, since each has a copy of the project."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")
AT_ONCE = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)
"""No more than there are cores, or a script that times its own work would find it slow."""


class _Turns:
    def __init__(self) -> None:
        self.free, self.gathering = asyncio.Semaphore(AT_ONCE), asyncio.Lock()
        self.begun = self.ended = 0


async def take(check: Callable[[], Awaitable[T]], is_late: Callable[[T], bool]) -> T:
    """One that ran out of time in company runs again alone: the others may have been what slowed it."""
    turns = _of(asyncio.get_running_loop())
    async with turns.free:
        ended_before = turns.ended
        turns.begun += 1
        try:
            result = await check()
        finally:
            turns.ended += 1
        if not is_late(result) or turns.begun - ended_before == 1:
            return result
    async with turns.gathering, AsyncExitStack() as held:
        for _ in range(AT_ONCE):
            await held.enter_async_context(turns.free)
        return await check()


@lru_cache(maxsize=16)
def _of(_: asyncio.AbstractEventLoop) -> _Turns:
    """A semaphore serves one loop, and a sandbox outlives several."""
    return _Turns()
