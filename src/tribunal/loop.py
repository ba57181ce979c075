"""Run async work from code that is not async."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def run(work: Coroutine[Any, Any, T]) -> T:
    """Where a loop is already running, as in a notebook, the work gets a thread and a loop of its own."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_a_thread(work)
    return asyncio.run(work)


def _in_a_thread(work: Coroutine[Any, Any, T]) -> T:
    started: Future[asyncio.Task[T]] = Future()

    async def tracked() -> T:
        started.set_result(task := asyncio.create_task(work))
        return await task

    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(asyncio.run, tracked())
        try:
            return outcome.result()
        except KeyboardInterrupt:
            # Cancelling is what ends the seats' processes.
            started.result().get_loop().call_soon_threadsafe(started.result().cancel)
            raise
