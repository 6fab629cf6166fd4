"""A check as the administrator of a real application finds its faults, ends, and leaves its database as it was."""

import re

import pytest

from tests.conftest import check, faults, need
from tests.real_applications import has_mediawiki, has_wordpress, mediawiki, wordpress

pytestmark = pytest.mark.slow


# What an application notes for itself as soon as somebody logs in and looks around.
BOOKKEEPING = re.compile("session_tokens|_transient_|recently_activated|policy_text_has_changed")


def changes(before, after):
    rows = {name: before.get(name, set()) ^ after.get(name, set()) for name in before | after}
    return sorted(f"{name}: {row}" for name in rows for row in rows[name] if not BOOKKEEPING.search(f"{name} {row}"))


def test_wordpress():
    need("WordPress, PHP and MariaDB", has_wordpress())
    with wordpress(posts=30) as blog:
        visitor = check(blog.url, no_external=True)
        assert (faults(visitor, blog), visitor.complete) == ({"/seed-list/": "broken not-found"}, True)
        assert visitor.skipped["views"] > 100

        check(blog.url + "/wp-admin/edit.php", no_external=True, max_urls=1, **blog.login)  # a first login sets things
        before = blog.tables()
        administrator = check(blog.url, no_external=True, **blog.login)
        inside = check(blog.url + "/wp-admin/edit.php", no_external=True, max_urls=300, **blog.login)
        changed = changes(before, blog.tables())
    assert "/seed-list/" in faults(administrator, blog) and administrator.complete
    assert inside.skipped["acts"] > 60
    assert changed == []


def test_mediawiki():
    need("MediaWiki and PHP", has_mediawiki())
    with mediawiki(pages=12) as wiki:
        before = wiki.tables()
        report = check(wiki.url + "/index.php?title=Special:RecentChanges", no_external=True, **wiki.login)
        changed = changes(before, wiki.tables())
    assert ["Compost" in each.url for each in report.findings if each.reason == "unwritten-page"] == [True]
    assert not [
        each.url for each in report.findings if re.search("Special:(RecentChangesLinked|WhatLinksHere)", each.url)
    ]
    assert report.complete and report.skipped["acts"] > 12
    assert changed == []
