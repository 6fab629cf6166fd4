"""--login: fill in a page's form as a visitor would. This is the only POST that checkweb sends."""

from collections.abc import Awaitable, Callable, Iterator
from urllib.parse import urlencode

from selectolax.lexbor import LexborHTMLParser, LexborNode

from checkweb.crawl.loading import Loaded, load
from checkweb.documents.body import decode
from checkweb.documents.html.tree import base_url, contents_of, parse_html
from checkweb.errors import CheckError
from checkweb.model.sites import Site
from checkweb.model.urls import origin_of, resolve
from checkweb.model.verdict import describe, describe_root
from checkweb.model.visit import Headers, Visit
from checkweb.options import Options

Send = Callable[[str, Headers, bytes | None], Awaitable[Visit]]


async def log_in(options: Options, send: Send) -> None:
    """The cookies that come back are the login. Raises CheckError, whose message has no field's value."""
    address = Site(str(options.login)).root
    given = {name: value for name, _, value in (field.partition("=") for field in options.login_field)}
    page = await load(address, lambda url: send(url, (), None))
    if page.reason:
        raise CheckError(describe_root(page.url, page.reason, page.visit.status, page.visit.detail))
    encoding, tree = _parsed(page)
    form = _form_with(tree, given, page.url)
    action = _action_of(form, base_url(contents_of(tree).base, page.url), page.url, address)
    fields = [*((name, value) for name, value in _defaults(form) if name not in given), *given.items()]
    body = urlencode(fields, encoding="utf-8" if encoding.startswith("utf") else encoding, errors="xmlcharrefreplace")
    headers = ("Content-Type", "application/x-www-form-urlencoded"), ("Origin", origin_of(page.url))
    unsent = [body.encode()]  # redirects are followed with GET, so the password goes nowhere else

    async def submit(url: str) -> Visit:
        return await (send(url, (*headers, ("Referer", page.url)), unsent.pop()) if unsent else send(url, (), None))

    result = await load(action, submit)
    if result.reason and (result.url == action or result.visit.status != 404):
        cause = describe(result.reason, result.visit.status) if result.reason != "other-scheme" else ""
        raise CheckError(f"The login at {address} failed. {cause} Check the values of --login-field.")
    if result.url.partition("?")[0] in {action.partition("?")[0], page.url.partition("?")[0]} and any(
        given.keys() <= _names(each) for each in _parsed(result)[1].css("form")
    ):
        raise CheckError(f"The login at {address} failed: its form came back. Check the values of --login-field.")


def _parsed(page: Loaded) -> tuple[str, LexborHTMLParser]:
    raw = page.visit.raw
    encoding, text = decode(raw.content_type, raw.body) if raw else ("utf-8", "")
    return encoding, parse_html(text)


def _names(form: LexborNode) -> set[str]:
    return {control.attrs.sget("name") for control in form.css("[name]:is(input, select, textarea, button)")}


def _form_with(tree: LexborHTMLParser, given: dict[str, str], url: str) -> LexborNode:
    """The first that has every field. A form to register has more passwords than one to log in."""
    forms = sorted(tree.css("form"), key=lambda form: abs(len(form.css("input[type=password i]")) - 1))
    for form in forms:
        if given.keys() <= _names(form):
            return form
    if not forms:
        raise CheckError(f"--login {url} has no form. If a script makes it, log in with --cookies or --header.")
    raise CheckError(f"No form at {url} has each --login-field. Its fields are: {', '.join(sorted(_names(forms[0])))}.")


def _action_of(form: LexborNode, base: str, page: str, address: str) -> str:
    if form.attrs.sget("method").lower() != "post":
        raise CheckError(f"The form at {page} is not sent by POST. Log in with --cookies or --header.")
    try:
        action = (resolve(form.attrs.sget("action") or page, base) or "").partition("#")[0]
    except ValueError:
        action = ""
    is_downgrade = address.startswith("https:") and not action.startswith("https:")
    if not action or is_downgrade or origin_of(action) not in (origin_of(page), origin_of(address)):
        raise CheckError(
            f"The form at {page} would send the login to {action or 'no web address'}, so it was not sent."
        )
    return action


def _defaults(form: LexborNode) -> Iterator[tuple[str, str]]:
    """What a browser sends of a form that nobody has touched, when Enter is pressed."""
    has_submitter = False
    for control in form.css(":is(input, select, textarea, button):not([disabled])"):
        attributes = control.attrs
        name, value = attributes.sget("name"), attributes.sget("value")
        kind = attributes.sget("type").lower() or ("submit" if control.tag == "button" else "text")
        if kind == "submit":
            name, has_submitter = "" if has_submitter else name, True
        elif kind in ("checkbox", "radio"):
            name, value = name if "checked" in attributes else "", attributes.sget("value", "on")
        elif control.tag == "select" and (
            option := control.css_first("option[selected]") or control.css_first("option")
        ):
            value = option.attrs.sget("value", option.text().strip())
        elif control.tag == "textarea":
            value = control.text()
        if name and kind not in ("button", "reset", "file", "image"):
            yield name, value
