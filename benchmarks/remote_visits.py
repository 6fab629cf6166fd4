"""What a remote visit costs the engine's own process, apart from the start and the end of the cluster."""

import asyncio
import sys
import time

from checkweb import Crawl, Options, Progress


async def main():
    marks = []
    async with Crawl(sys.argv[1], Options(cluster="local", no_external=True)) as crawl:
        async for event in crawl:
            if isinstance(event, Progress) and event.done > 500:
                marks.append((event.done, time.process_time(), time.perf_counter()))
    visits, cpu, wall = (last - first for first, last in zip(marks[0], marks[-1], strict=True))
    print(f"{cpu / visits * 1000:.2f} ms of the engine's CPU for each visit, at {visits / wall:,.0f} visits a second")


asyncio.run(main())
