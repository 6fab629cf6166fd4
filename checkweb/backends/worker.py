"""A worker process: it visits what the engine sends, and ends when the engine's process does."""

import asyncio
import os
import pickle
import sys

from checkweb.backends.channel import BUFFER, Channel
from checkweb.backends.local import LocalVisitor, Setup
from checkweb.tuning import run, tune_process
from checkweb.visit import Request


async def serve(port: int, token: bytes, setup: Setup) -> None:
    visitor = LocalVisitor(setup)
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=BUFFER)
    writer.write(token)
    channel = Channel(reader, writer)

    async def answer(number: int, request: Request) -> None:
        channel.send((number, await visitor.visit(request)))

    async with asyncio.TaskGroup() as visits:
        async for batch in channel.batches():
            for number, request in batch:
                visits.create_task(answer(number, request))
        os._exit(0)


if __name__ == "__main__":
    tune_process()
    run(serve(*pickle.load(sys.stdin.buffer)))
