"""A worker process: it visits what the engine sends, and ends when the engine's process does."""

import asyncio
import os
import pickle
import socket
import sys

from checkweb.backends.local import LocalVisitor, Setup
from checkweb.backends.processes.channel import Channel
from checkweb.model.visit import Request
from checkweb.runtime.process import run, tune_process


async def serve(connection: socket.socket, setup: Setup) -> None:
    visitor = LocalVisitor(setup)

    async def answer(channel: Channel, number: int, request: Request) -> None:
        channel.send((number, await visitor.visit(request)))

    def receive(channel: Channel, batch: list[tuple[int, Request]]) -> None:
        for number, request in batch:
            visits.create_task(answer(channel, number, request))

    async with asyncio.TaskGroup() as visits:
        channel = await Channel.over(connection, receive)
        channel.greet()
        await channel.closed.wait()
        os._exit(0)


if __name__ == "__main__":
    tune_process()
    handle, given_setup = pickle.load(sys.stdin.buffer)
    if sys.platform == "win32":
        run(serve(socket.fromshare(handle), given_setup))
    else:
        run(serve(socket.socket(fileno=handle), given_setup))
