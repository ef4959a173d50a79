"""Lets a scan decode and observe later batches while an earlier one waits for a model."""

import asyncio
from collections.abc import AsyncIterable, Callable, Coroutine
from typing import TypeVar

_Item = TypeVar("_Item")
_Output = TypeVar("_Output")

# No further item is begun while those in progress hold this much.
MAX_BYTES = 200_000_000


async def overlapped(
    items: AsyncIterable[_Item],
    handle: Callable[[_Item], Coroutine[None, None, _Output]],
    bytes_of: Callable[[_Item], int],
    max_items: int,
) -> list[_Output]:
    """What `handle` gives for each item, in order. One failure cancels the rest."""
    tasks: list[asyncio.Task[_Output]] = []
    running: dict[asyncio.Task[_Output], int] = {}

    async def finish_one() -> None:
        done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
            del running[task]

    try:
        async for item in items:
            tasks.append(asyncio.create_task(handle(item)))
            running[tasks[-1]] = bytes_of(item)
            while len(running) >= max_items or sum(running.values()) >= MAX_BYTES:
                await finish_one()
        while running:
            await finish_one()
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    return [task.result() for task in tasks]
