"""A check changes nothing on the site: links that act are not requested."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import checkweb
from checkweb.model.actions import acts, without_tokens
from tests.conftest import check, faults, run
from tests.server import anchors, redirect, reply

SITE = "https://site.example"
LOGIN = {"header": ["Cookie: id=1"]}


@pytest.mark.parametrize(
    "target",
    [
        "/wp-admin/post.php?post=7&_wpnonce=77aa19c3f0",
        "/w?title=A&token=9f8e7d6c%2B%5C",
        "/login?next=%2Fvote%3Fid%3D7%26csrf_token%3D77aa19c3&x=1",
        "/index.php?option=com_users&0123456789abcdef0123456789abcdef=1",
        "/wishlist/item/7/form_key/Zx81KqLm/",
        "/w?title=A&action=edit",
        "/w?action=markpatrolled",
        "/doku.php?id=a&do=revert",
        "/shop?add-to-cart=7",
        "/index.php?route=checkout/cart/add",
        "/list?deleteItem=7",
        "/tags?do=count&_=be2b89f38115018a166c86a65a28acc3",
        "/board?action=collapse",
        "/Ticket/Display.html?Action=Untake;id=3",
        "/i/?c=feed&a=actualize&id=3",
        "/index.php?action=supprimer&id=7",
    ],
)
def test_links_that_always_act(target):
    assert acts(SITE + target)


@pytest.mark.parametrize(
    "target",
    [
        "/notes/7/delete",
        "/notes/delete/7/",
        "/notizen/7/l%C3%B6schen",
        "/notes/7/delete.html",
        "/posts/bread/like",
        "/account/toggle_theme",
        "/cart/add-to-basket/7",
        "/delete.php?id=7",
        "/Helpers/Toggle/TicketBookmark?id=3",
        "/delete/comment/7",
        "/admin/",
        "/de/admin/users",
        "/blog/wp-admin/options.php",
        "/ann/repo/settings/actions/runners",
        "/doku.php?id=a&do=admin",
        "/ann/repo/pulls/1/files?style=split&whitespace=show-all",
    ],
)
def test_links_that_act_only_with_credentials(target):
    assert acts(SITE + target, SITE + "/") and not acts(SITE + target)


@pytest.mark.parametrize(
    "target",
    [
        "/help/how-to-delete-a-note",
        "/help/delete-account",
        "/docs/admin/backups",
        "/api/delete.html",
        "/start",
        "/edit/photos",
        "/people/mark/photos/7",
        "/author/admin/",
        "/w?title=Delete&action=history",
        "/doku.php?id=a&do=login&sectok=",
        "/list?pageToken=77aa19c3f0",
        "/coins?token=BTC",
        "/news?_=1799105442000",
        "/news?publish_date=2026&edition=3&view_mode=block",
        "/index.php?action=address",
    ],
)
def test_harmless_links(target):
    assert not acts(SITE + target, SITE + "/")


def test_a_root_in_an_administration_area_opens_only_that_area():
    root = SITE + "/admin/pages/"
    assert [acts(SITE + path, root) for path in ("/admin/users/", "/admin/7/delete", "/settings")] == [
        False,
        True,
        True,
    ]


@given(st.text("abcdef0123456789", min_size=12), st.sampled_from(["_wpnonce", "csrf", "authenticity_token", "sectok"]))
def test_a_token_is_hidden_and_the_rest_stays(value, key):
    assert without_tokens(f"{SITE}/a?id=7&{key}={value}&x=1#top") == f"{SITE}/a?id=7&{key}=HIDDEN&x=1#top"


@pytest.mark.parametrize("padding", ["", "<p>words</p>" * 1000])
def test_markup_that_makes_a_link_no_plain_get(site, padding):
    site["/"] = padding + (
        '<a href="/a" data-method="delete">x</a> <a href="/b" onclick="return confirm(1)">x</a>'
        '<a hx-post="/c" href="/c">x</a> <a href="/plain" data-method="get" onclick="count()">x</a>'
        '<a href="/note" data-turbo-method="delete">x</a> <a href="note">Show</a>'
        '<a href="/d" data-remote="true">x</a>'
    )
    report = check(site.url)
    assert list(faults(report, site)) == ["/note", "/plain"]
    assert report.examples_of_skipped == {"acts": [site.url + path for path in ("/a", "/b", "/c", "/d")]}
    assert "/b" in faults(check(site.url, follow=["/b$"]), site)


def test_a_label_that_is_an_order_counts_with_credentials(site):
    orders = {"/i?a=read&id=1": "<a href='{}' title='Toggle read'>x</a>", "/r/7": "<a href='{}'><img alt=Löschen></a>"}
    others = {"/help/rm": "Delete", "/?p=1": "Delete a branch", "/people/7": "Mark", "/notes/7": "Edit"}
    site["/"] = "".join(
        [*(markup.format(link) for link, markup in orders.items()), '<a href="/notes/7">Shopping list</a>']
        + [f'<a href="{link}">{label}</a>' for link, label in others.items()]
    )
    report = check(site.url.replace("//", "//ann:secret@"))
    assert report.examples_of_skipped == {"acts": [site.url + link for link in orders]}
    assert not any(map(site.methods, orders)) and site.methods("/notes/7")
    assert "acts" not in check(site.url).skipped


def test_the_icon_for_signing_out_is_only_a_picture(site):
    site["/"] = '<img src="/icons/logout.svg">'
    assert faults(check(site.url, **LOGIN), site) == {"/icons/logout.svg": "broken not-found"}


def test_no_hop_of_a_redirect_acts(site):
    site["/"], site["/go"] = anchors("/go"), redirect("/notes/7/delete")
    report = check(site.url, ignore_robots=True, **LOGIN)
    assert (report.exit_code, report.skipped, site.methods("/notes/7/delete")) == (0, {"acts": 1}, [])


def test_what_a_browser_loads_by_itself_is_requested(site):
    site["/"] = anchors("/late.png?token=5igned77", "/page") + "<link rel=stylesheet href=/a.css><img src=/moved>"
    site["/page"] = '<img src="/late.png?token=5igned77"><iframe src="/map?token=5igned77"></iframe>'
    site["/a.css"] = reply(body="p { background: url(/paper.png?token=5igned77) }", type="text/css")
    site["/moved"] = redirect("/store?token=5igned77")
    signed = [f"/{name}?token=5igned77" for name in ("late.png", "map", "paper.png")]
    assert set(faults(check(site.url), site)) == {*signed, "/moved"}


@pytest.mark.parametrize("format", ["json", "text", "csv", "html", "sarif"])
def test_a_token_is_in_no_report(site, format):
    site["/"] = anchors("/a?nonce=77aa19c3", "/b?nonce=77aa19c3") + '<a href="/c?nonce=77aa19c3"></a>'
    site["/b?nonce=77aa19c3"] = anchors("/lost")
    report, out = check(site.url, inventory=format == "json", follow=["/[ab]"], audit=True), io.StringIO()
    checkweb.write_report(report, format, out)
    assert "nonce=HIDDEN" in out.getvalue() and "77aa19c3" not in out.getvalue()


@pytest.mark.slow
def test_a_token_is_in_no_log(site):
    site["/"] = anchors("/a?nonce=77aa19c3")
    result = run(site.url, "--follow", "nonce", "--verbose")
    assert "nonce=HIDDEN" in result.stderr and "77aa19c3" not in result.stdout + result.stderr


def test_nobody_is_advised_to_ignore_robots_for_an_administration_area(site):
    site["/robots.txt"] = reply(body="User-agent: *\nDisallow: /wp-admin/", type="text/plain")
    site["/"], site["/wp-admin/"] = anchors("/wp-admin/"), anchors("edit.php")
    assert (check(site.url).findings, check(site.url).exit_code) == ([], 0)
    [gap] = check(site.url + "/wp-admin/").gaps
    assert "--ignore-robots" not in gap.message


def test_a_wikis_link_to_an_unwritten_page_is_a_warning(site):
    red = '<a class="new" href="/w?title={}&amp;action=edit&amp;redlink=1">x</a>'
    site["/"] = f'{red.format("Talk")}<div class="mw-parser-output">{red.format("Bread")}</div>'
    assert faults(check(site.url), site) == {"/w?title=Bread&action=edit&redlink=1": "warning unwritten-page"}


def test_an_unwritten_page_may_be_marked_around_its_link(site):
    marked = '<span class="createlink"><a href="/w.cgi?do=create&amp;page={}">?</a>x</span>'
    site["/"] = f'{marked.format("Discussion")}<div id="content">{marked.format("Bread")}</div>'
    assert faults(check(site.url), site) == {"/w.cgi?do=create&page=Bread": "warning unwritten-page"}


def test_a_label_that_repeats_an_unknown_command_is_an_order(site):
    commands = {"Escalate": "escalate", "History": "history", "Replies": "replies", "Room 7": "room"}
    site["/"] = "".join(f'<a href="/{each}?do={each}&amp;id=7">{label}</a>' for label, each in commands.items())
    requested = {url.partition("?")[0] for url in faults(check(site.url, **LOGIN), site)}
    assert requested == {"/history", "/replies", "/room"}
    assert len(faults(check(site.url), site)) == 4
