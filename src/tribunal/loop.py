"""Run async work from code that is not async, or side by side."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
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


@asynccontextmanager
async def side_by_side(work: Iterable[Coroutine[Any, Any, T]]) -> AsyncIterator[list[asyncio.Task[T]]]:
    """None outlives the block. A task group would do that too, but wraps the errors that decide the exit code."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        yield tasks
    finally:
        for task in tasks:
            if not task.cancelling():
                task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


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
