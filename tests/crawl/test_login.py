"""--login."""

import pytest

import checkweb
from tests.conftest import check, faults
from tests.server import anchors, raw, redirect, reply

FORM = """<title>Log in</title><form action=/search><input name=name></form>
<form method=post action="{}"><input name=name><input type=password name=word><input type=hidden name=token value=t>
<input type=checkbox name=keep><select name=realm><option>a<option selected>b</select><button name=go value=1></form>"""
FIELDS = ["name=ann", "word=p&=é"]


@pytest.fixture
def members(site):
    """Each login lasts for 60 requests."""
    site.posts, pages = [], [f"/in/{n}" for n in range(150)]

    async def session(request):
        site.posts.append((len(site.log), dict(await request.post())))
        is_right = site.posts[-1][1]["word"] == "p&=é"
        return (redirect("/", 307, Set_Cookie=f"id={len(site.posts)}") if is_right else redirect("/login"))(request)

    def page(request):
        if request.cookies.get("id") != str(len(site.posts)) or len(site.log) > site.posts[-1][0] + 60:
            return redirect("/login?next=" + request.path)(request)
        return reply(body=request.path + anchors(*["/lost"] * (request.path == pages[-1])))(request)

    site.routes |= dict.fromkeys(pages, page) | {"/": anchors(*pages), "/session": session}
    site["/login"] = FORM.format("/session")
    return site


def test_the_form_is_filled_in_and_the_login_renewed(members):
    report = check(members.url, login=members.url + "/login", login_field=FIELDS, concurrency=8)
    assert (faults(report, members), report.complete) == ({"/lost": "broken not-found"}, True)
    assert members.posts[0][1] == {"name": "ann", "word": "p&=é", "token": "t", "realm": "b", "go": "1"}
    assert len(members.posts) > 1 and "logged in again" in report.notes[0]
    assert {asked.target for asked in members.log if asked.method == "POST"} == {"/session"}


@pytest.mark.parametrize(
    ("fields", "form", "words"),
    [
        (["name=ann", "word=s3cret"], FORM.format("/session"), "form came back"),
        (["user=ann", "word=s3cret"], FORM.format("/session"), "Its fields are: go, keep, name"),
        (["word=s3cret"], FORM.format("http://elsewhere.localhost/"), "was not sent"),
        (["word=s3cret"], FORM.replace("post", "get"), "not sent by POST"),
        (["word=s3cret"], "<p>", "has no form"),
    ],
)
def test_a_login_that_fails_is_explained(members, fields, form, words):
    members["/login"] = form
    with pytest.raises(checkweb.CheckError, match=words) as failure:
        check(members.url, login=members.url + "/login", login_field=fields)
    assert "s3cret" not in str(failure.value) and not members.methods("/in/0")


def test_an_answer_to_the_form_that_goes_on_after_its_end(site):
    head = b"HTTP/1.1 302 Found\r\nLocation: /\r\nSet-Cookie: id=1\r\nTransfer-Encoding: chunked\r\n\r\n"
    site["/login"], site["/session"] = FORM.format("/session"), raw(head + b"0\r\n\r\n" * 2)
    site["/"] = lambda request: reply(body=anchors("/lost" if request.cookies else "/"))(request)
    assert list(faults(check(site.url, login=site.url + "/login", login_field=FIELDS), site)) == ["/lost"]
