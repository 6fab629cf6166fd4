"""A real WordPress: how long a check takes, and how much it slows a visitor meanwhile."""

import re
import statistics
import threading
import time
from urllib.request import ProxyHandler, build_opener

from benchmarks.measure import CHECKWEB, measure
from tests.real_applications import wordpress

POSTS = 200
_PAUSE = 0.25  # seconds between a visitor's requests


def _latencies(url, goes_on):
    opener, seconds = build_opener(ProxyHandler({})), []
    while goes_on(seconds):
        started = time.perf_counter()
        opener.open(url).read()
        seconds.append(time.perf_counter() - started)
        time.sleep(_PAUSE)
    return seconds


def compare_on_wordpress(with_muffet):
    with wordpress(POSTS) as blog:
        post = f"{blog.url}/week-3/"
        idle = statistics.median(_latencies(post, lambda seconds: len(seconds) < 20))
        commands = {"checkweb": [CHECKWEB, blog.url, "--no-external"]}
        if with_muffet:  # with its default of 10 s, requests time out in the queue that it makes
            commands["muffet"] = ["muffet", "--include", f"^{re.escape(blog.url)}", "--timeout=120", blog.url]
        print(f"\nWordPress with {POSTS} posts, where a visitor waits {idle * 1000:.0f} ms for one")
        for name, command in commands.items():
            figures = []
            checker = threading.Thread(target=lambda c=command, f=figures: f.append(measure(c)))
            checker.start()
            waits = _latencies(post, lambda _, thread=checker: thread.is_alive())
            median, worst = statistics.median(waits) / idle, max(waits) / idle
            print(f"  {name:<10}{figures[0].wall:6.1f} s; the visitor waits {median:.1f} x that, at worst {worst:.1f}")
