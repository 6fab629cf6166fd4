"""--cluster, on a real Ray. Each test runs again in namespaces of its own, with only loopback.

So Ray can reach nothing else, and none of its processes outlives the test.
"""

import functools
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from tests.conftest import need, run, run_json, start, wait_until
from tests.random_site import random_site
from tests.server import anchors, reply

pytestmark = pytest.mark.slow

UNSHARE = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
HEAD = "127.0.0.1:6379"


def isolated(test):
    @functools.wraps(test)
    def again(*arguments, **fixtures):
        if os.environ.get("CHECKWEB_TEST_ISOLATED"):
            return test(*arguments, **fixtures)
        need("the cluster extra", find_spec("ray"))
        need("ip, unshare and root", shutil.which("ip") and subprocess.run([*UNSHARE, "true"]).returncode == 0)
        runner = f"{sys.executable} -m pytest -q --tb=short -p no:cacheprovider"
        inside = f"ip link set lo up && {runner} {__file__}::{test.__name__}"
        env = os.environ | {"CHECKWEB_TEST_ISOLATED": "1"}
        result = subprocess.run([*UNSHARE, "sh", "-c", inside], env=env, capture_output=True, text=True, timeout=400)
        assert "1 passed" in result.stdout, result.stdout + result.stderr
        return None

    return again


def actors():
    return [each for each in psutil.process_iter(["cmdline"]) if "ray::Actor" in " ".join(each.info["cmdline"] or ())]


@isolated
def test_two_nodes_find_what_one_machine_finds_though_an_actor_dies(site, other, monkeypatch, chromium_path):
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", "a-token-for-this-test")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    node = [Path(sys.executable).with_name("ray"), "start", "--num-cpus=1", "--object-store-memory=100000000"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        subprocess.run([*node, "--head", "--include-dashboard=false", f"--temp-dir={folder}"], check=True)
        subprocess.run([*node, f"--address={HEAD}"], check=True)

        random_site(site, other, random.Random(1))
        expected = run_json(site.url)["findings"]
        site.log.clear()
        site.delay, site.most_busy = 0.1, 0
        with start(site.url, "--cluster", HEAD, "--format", "json", "--concurrency", "4") as crawl:
            wait_until(lambda: len(site.log) > 100, seconds=120)
            assert (len({actor.ppid() for actor in actors()}), site.most_busy) == (2, 4)
            actors()[0].kill()
            report = json.load(crawl.stdout)
        assert (report["findings"], report["complete"]) == (expected, True)

        pages = [f"/app/{n}" for n in range(30)]
        site.routes |= dict.fromkeys(["/app/", *pages], "<body><script src=/app.js></script>")
        site["/app.js"] = reply(body=f"document.write({json.dumps(anchors(*pages, '/lost'))})", type="text/javascript")
        with start(site.url + "/app/", "--cluster", HEAD, "--render", "--format", "json") as crawl:
            wait_until(lambda: site.methods("/app/5"), seconds=120)
            actors()[0].kill()
            [finding] = json.load(crawl.stdout)["findings"]
        assert (len(finding["sources"]), site.methods("/app.js")) == (31, ["GET"])

        monkeypatch.setenv("RAY_AUTH_TOKEN", "wrong")
        assert run(site.url, "--cluster", HEAD).returncode == 2


@isolated
def test_a_private_cluster_starts_and_ends_with_the_command(site):
    site["/"] = anchors("/lost")
    (long := Path("t" * 50).absolute()).mkdir()  # as on macOS
    env = os.environ | {"TMPDIR": str(long)}
    assert run_json(site.url, "--cluster", "local", env=env)["summary"]["broken"] == 1
    wait_until(lambda: not [each for each in psutil.process_iter() if each.name() in ("raylet", "gcs_server")])
    result = run(site.url, "--cluster", "127.0.0.1:1")
    assert (result.returncode, "Ray cluster" in result.stderr) == (2, True)
