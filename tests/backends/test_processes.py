"""Worker processes, both forked (the command, on Linux) and spawned (the library, and other systems)."""

import json
import subprocess
import sys

import psutil
import pytest

from tests.conftest import COMMAND, wait_until
from tests.server import anchors, reply

pytestmark = pytest.mark.slow

# No `if __name__ == "__main__"`: the library must not run its caller again.
SCRIPT = """
import sys, checkweb
report = checkweb.check(sys.argv[1], checkweb.Options(processes=3, concurrency=16))
checkweb.write_report(report, "json", sys.stdout)
"""


@pytest.fixture(params=["command", "script"])
def busy_crawl(request, site, tmp_path):
    """A crawl in mid-flight, and its workers, which have requests under way."""
    pages = site.pages(1200)
    site["/"], site.delay = reply(body=anchors(*pages, "/lost"), Set_Cookie="a=1"), 0.04
    (tmp_path / "script.py").write_text(SCRIPT)
    commands = {
        "command": [*COMMAND, site.url, "--processes", "3", "--concurrency", "16", "--format", "json"],
        "script": [sys.executable, "script.py", site.url],
    }
    with subprocess.Popen(commands[request.param], stdout=subprocess.PIPE) as crawl:
        children = psutil.Process(crawl.pid).children
        wait_until(lambda: sum(bool(child.net_connections("tcp")) for child in children()) == 2)
        yield crawl, children()
        crawl.kill()


def test_a_workers_death_loses_no_url(site, busy_crawl):
    crawl, workers = busy_crawl
    workers[0].kill()
    report = json.load(crawl.stdout)
    assert (report["summary"]["pages"], report["summary"]["broken"], report["complete"]) == (1201, 1, True)
    assert site.most_busy <= 16 + 8  # the server may not have noticed yet that the dead worker's requests are gone
    assert {asked.headers.get("Cookie") for asked in site.log[1:]} == {"a=1"}


def test_workers_die_with_their_parent(busy_crawl):
    crawl, workers = busy_crawl
    crawl.kill()

    def is_gone(worker):
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(is_gone, workers)))


def test_a_crawl_that_waits_for_the_network_starts_none(site):
    site["/"], site.delay = anchors(*site.pages(600)), 0.15
    with subprocess.Popen([*COMMAND, site.url], stdout=subprocess.DEVNULL) as crawl:
        wait_until(lambda: len(site.log) > 600)
        assert psutil.Process(crawl.pid).children() == []


def test_a_url_that_kills_its_worker_cannot_kill_the_crawl(site):
    site["/"], site.delay = anchors(*site.pages(300)), 0.01
    script = """
import os
from checkweb.documents.html import reader
main, read, deadly = os.getpid(), reader.read, "deadly.txt"
def read_or_die(body):
    if os.getpid() != main and not os.path.exists(deadly):
        open(deadly, "w").write(body.url)
    return os._exit(1) if os.path.exists(deadly) and open(deadly).read() == body.url else read(body)
reader.read = read_or_die
import checkweb.__main__"""
    command = [sys.executable, "-c", script, site.url, "--processes", "2", "--format", "json"]
    report = json.loads(subprocess.run(command, capture_output=True).stdout)
    assert ([each["reason"] for each in report["findings"]], report["summary"]["pages"]) == (["internal-error"], 300)
