"""A repository's files, judged without the engine."""

import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkweb.model.urls import resolve_all
from checkweb.publishers.repository import _PLAIN_URL
from tests.conftest import check, commit, faults, run, run_json


@given(st.from_regex(re.compile(_PLAIN_URL.pattern, _PLAIN_URL.flags), fullmatch=True))
def test_a_plain_url_is_one_that_resolving_leaves_as_it_is(written):
    urls, fragments, _ = resolve_all([written], "http://a.localhost/")
    url, fragment = _PLAIN_URL.fullmatch(written).groups()
    assert (list(urls), fragments) == ([url], [f"{url}#{fragment}"] if fragment else [])


@pytest.mark.slow
def test_forks_find_what_one_process_finds():
    pages = {f"p{n}.md": f"# Part {n}\n[a](p{n + 1}.md#part-{n + 1}) [b](#gone-{n % 2})" for n in range(9)}
    commit({**pages, "binary.md": b"\0"})
    alone, forked = (run_json(".", "--processes", number)["findings"] for number in (1, 3))
    assert alone == forked and len(alone) == 11


def test_the_options_that_leave_links_out(other):
    commit({"a.md": f"[a](gone.md) [b](#gone) [c]({other.url}/x) [d](old/b.md)", "new/b.md": "[e](lost.md)"})
    options = {"exclude": ["gone.md"], "no_fragments": True, "no_follow": ["/new/"], "rewrite": ["/old/ /new/"]}
    report = check(".", no_external=True, allow_private=True, **options)
    assert (faults(report), report.skipped, other.log) == ({}, {"excluded": 1, "external": 1}, [])


def test_the_fragments_of_outside_links_reach_the_engine(other):
    other["/page"] = "<h1 id=here>Here</h1>"
    commit({"a.md": f"[a]({other.url}/page#here) [b]({other.url}/page#gone)"})
    report = check(".", allow_private=True, external_fragments=True)
    assert faults(report, other) == {"/page#gone": "broken missing-fragment"}


@pytest.mark.slow
def test_offline_the_engine_is_not_even_imported():
    commit({"a.md": "[a](gone.md) https://outside.invalid/"})
    result = run(".", "--no-external", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 1 and "checkweb.repository.check" in imported
    assert imported.isdisjoint({"asyncio", "sqlite3", "checkweb.engine", "checkweb.crawl.frontier", "selectolax"})


@pytest.mark.slow
def test_workers_that_are_no_forks_check_a_generators_outside_links(other):
    commit({"mkdocs.yml": "", "docs/index.md": f"[a]({other.url}/gone)"})
    assert faults(check(".", allow_private=True, processes=2), other) == {"/gone": "broken not-found"}
