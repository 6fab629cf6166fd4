import json
import os
import re
import shutil
import signal
import ssl
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from pathlib import Path

import pytest
import trustme
from hypothesis import settings

import checkweb
from checkweb.crawl import retry
from tests.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")

# A background job ignores SIGINT, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

COMMAND = [sys.executable, "-m", "checkweb"]


def need(what, is_there):
    """A user may lack a program. CI installs them all, so there nothing is skipped."""
    if not is_there:
        (pytest.fail if os.environ.get("CHECKWEB_TEST_ALL") else pytest.skip)(f"needs {what}")


def check(roots, inventory=False, **options):
    return checkweb.check(roots, checkweb.Options(**options), inventory=inventory)


def faults(report, server=None):
    """Each finding's URL, as a path if it is the server's, with its verdict and reason."""
    prefix = server.url if server else ""
    return {each.url.removeprefix(prefix): f"{each.verdict} {each.reason}" for each in report.findings}


def run(*arguments, **more):
    result = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=120, **more)
    assert "Traceback" not in result.stderr
    return result


def start(*arguments, **more):
    return subprocess.Popen([*COMMAND, *map(str, arguments)], text=True, stdout=subprocess.PIPE, **more)


def run_json(*arguments, **more):
    result = run(*arguments, "--format", "json", **more)
    assert result.stdout.startswith("{"), result.stdout + result.stderr
    return json.loads(result.stdout)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.01)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture(autouse=True)
def _isolation(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(retry, "_FIRST_WAIT", 0.01)
    for name in os.environ:
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def _programs_are_slow(request, monkeypatch):
    """Fail a test that starts a program without being marked slow. Only git is quick enough for any test."""
    started, start = set(), subprocess.Popen.__init__

    def noting(self, args, *more, **named):
        if "checkweb.backends.processes.worker" not in args:  # any crawl may start one, if the machine is busy
            started.add(Path(args if isinstance(args, str) else args[0]).stem)
        start(self, args, *more, **named)

    monkeypatch.setattr(subprocess.Popen, "__init__", noting)
    yield
    assert request.node.get_closest_marker("slow") or started <= {"git"}, f"mark it slow, since it starts {started}"


@pytest.fixture
def serve():
    servers = []
    yield lambda tls=None: servers.append(Server(tls)) or servers[-1]
    for server in servers:
        server.stop()


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture
def other(serve):
    return serve()


@pytest.fixture
def serve_https(serve, tmp_path):
    """Its certificates are issued by the authority in ca.pem."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def serve_https(name="127.0.0.1", days=90):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name, not_after=datetime.now(UTC) + timedelta(days=days)).configure_cert(context)
        return serve(context)

    return serve_https


@pytest.fixture(scope="session")
def chromium_path():
    need("the render extra", find_spec("playwright"))
    path = shutil.which("chromium") or shutil.which("google-chrome")
    need("Chromium on PATH", path)
    return path


def git(*arguments):
    who = "-c", "user.name=tester", "-c", "user.email=tester@site.example"
    subprocess.run(["git", *who, *arguments], check=True, capture_output=True)


def commit(files):
    """Write files into the working folder, and commit everything."""
    write(Path(), files)
    for command in ("init",), ("add", "-A"), ("commit", "-m", "Change"):
        git(*command)


def origins(report, verdict="broken"):
    """Each origin's file, line and text. Its column must lead to that text."""
    found = {source.origin for each in report.findings if each.verdict == verdict for source in each.sources} - {None}
    for origin in found:
        line = re.split(r"\r\n?|\n", Path(origin.file).read_bytes().decode("utf-8-sig"))[origin.line - 1]
        assert line[origin.column - 1 :].startswith(origin.written)
    return sorted((origin.file, origin.line, origin.written) for origin in found)
