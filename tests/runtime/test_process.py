"""Each setting leans on a habit of glibc, Python, aiohttp or uvloop, so each is tried with and without.

A failure without the setting says that it is no longer needed. These count events and never time them.
"""

import json
import platform
import subprocess
import sys
from textwrap import dedent

import pytest
import trustme

pytestmark = pytest.mark.slow
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
needs_glibc = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="a setting of glibc")

START = """
import json, sys
from checkweb.runtime.process import *
is_on, *arguments = json.loads(sys.argv[1])
"""


def without_and_with(script, *arguments):
    """What a script prints in a fresh process, with `is_on` false and then true."""
    commands = ([sys.executable, "-c", START + dedent(script), json.dumps([on, *arguments])] for on in (False, True))
    return [int(subprocess.check_output(command, timeout=60)) for command in commands]


def test_the_collector_leaves_young_objects_alone():
    collections, tuned = without_and_with("""
        import gc
        if is_on:
            tune_process()
        phases = []
        gc.callbacks.append(lambda phase, _: phases.append(phase))
        kept = [[] for _ in range(100_000)]
        print(phases.count("start"))
    """)
    assert collections > 5 and tuned == 0


@needs_glibc
def test_threads_share_one_heap():
    heaps, tuned = without_and_with("""
        import ctypes, os, tempfile, threading
        if is_on:
            tune_process()
            share_one_heap()
        thread = threading.Thread(target=bytearray, args=[10_000])
        thread.start()
        thread.join()
        with tempfile.TemporaryFile() as errors:
            os.dup2(errors.fileno(), 2)
            ctypes.CDLL(None).malloc_stats()
            errors.seek(0)
            print(errors.read().count(b"Arena "))
    """)
    assert heaps > 1 and tuned == 1


@needs_glibc
def test_a_tree_uses_the_memory_of_the_one_before():
    page_faults, tuned = without_and_with("""
        import resource
        from checkweb.documents.html.tree import parse_html
        if is_on:
            keep_freed_memory()
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        for _ in range(50):
            parse_html(b"<a href=x></a>" * 8000)
        print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
    """)
    assert tuned < page_faults / 5


@needs_glibc
def test_the_memory_of_a_very_large_tree_is_given_back():
    resident, tuned = without_and_with("""
        import psutil
        from checkweb.documents.html.tree import parse_html
        tune_process()
        keep_freed_memory()
        tree = parse_html(b"<a href=x></a>" * 400_000)
        kept = [bytearray(100_000) for _ in range(20)]  # glibc itself trims only above the last block in use
        del tree
        if is_on:
            release_freed_memory()
        print(psutil.Process().memory_info().rss)
    """)
    assert tuned < resident / 2


@needs_linux
def test_importing_aiohttp_loads_no_certificates(monkeypatch, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "roots.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "roots.pem"))
    certificates, tuned = without_and_with("""
        import gc, ssl
        if is_on:
            tune_process()
        with no_certificates_loaded():
            import aiohttp
        print(sum(each.cert_store_stats()["x509"] for each in gc.get_objects() if isinstance(each, ssl.SSLContext)))
        assert ssl.create_default_context().cert_store_stats()["x509"] == 1
    """)
    assert certificates > 0 and tuned == 0


@needs_linux
def test_a_request_leaves_no_thread_that_would_rule_out_a_fork(site):
    site["/"] = "<a href=x></a>"
    script = """
        import uvloop
        from checkweb.backends.local import LocalVisitor, Setup
        from checkweb.backends.processes.launch import can_fork
        from checkweb.model.visit import Request
        from checkweb.options import Options

        async def main(setup):
            visitor = LocalVisitor(setup)
            assert (await visitor.visit(Request(arguments[0], "GET", "links"))).document
            print(int(can_fork(setup)))
            await visitor.close()

        tune_process()
        (run if is_on else uvloop.run)(main(Setup(Options())))
    """
    assert without_and_with(script, site.url + "/") == [False, True]


@needs_linux
def test_a_worker_forked_from_a_running_loop_makes_visits(site):
    site["/"] = "<a href=x></a>"
    script = """
        import asyncio, psutil
        from checkweb.backends.local import Setup
        from checkweb.backends.processes.pool import Worker
        from checkweb.model.visit import Request
        from checkweb.options import Options

        async def main():
            worker = Worker()
            task = asyncio.create_task(worker.run(Setup(Options())))
            await worker.started.wait()
            assert (await worker.visit(Request(arguments[0], "GET", "links"))).document
            [child] = psutil.Process().children()
            print(int(child.cmdline() == psutil.Process().cmdline()))
            task.cancel()

        if is_on:
            tune_process()
        run(main())
    """
    assert without_and_with(script, site.url + "/") == [False, True]
