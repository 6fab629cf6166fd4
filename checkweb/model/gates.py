"""The marks of a gate: a login or a challenge that stands where a page should be."""

import re

from checkweb.model.urls import host_of, path_of
from checkweb.patterns import regex

_SIGN_IN = r"(?:log|sign)[-_ ]?(?:in|on)"
_GATE_PATH = regex(
    rf"[/:_-](?:(?:user)?{_SIGN_IN}|sso|saml2?|oauth2?|auth|authorize|sessions?/new)(?:\.\w+)?/?(?:;|$)", re.IGNORECASE
)
_GATE_QUERY = regex(rf"[?&](?:title=\w+:User|do=|action=){_SIGN_IN}(?:&|$)", re.IGNORECASE)
_GATE_HOST = regex(r"(?:login|signin|sso|auth|idp|accounts)\.")
_LOGIN_TITLE = regex(rf"\b{_SIGN_IN}\b|anmeld|connexion|iniciar sesi|accedi|inloggen|登录|ログイン")
_CHALLENGE_TITLE = regex(r"just a moment|checking your browser|making sure you.{1,6}re not a bot", re.IGNORECASE)
_PASSWORD_FIELD = regex(r"""<input\s[^<>]*?type\s*=\s*["']?password""", re.IGNORECASE)
_FEW_LINKS, _MANY_LINKS = 1, 40


def is_login_url(url: str) -> bool:
    return bool(_GATE_PATH.search(path_of(url)) or _GATE_QUERY.search(url) or _GATE_HOST.match(host_of(url)))


def is_gate(title: str, links: int, source: str) -> bool:
    """An ordinary page with a login box in a corner is none."""
    if links <= _FEW_LINKS or (links < _MANY_LINKS and _LOGIN_TITLE.search(title.lower())):
        return bool(_CHALLENGE_TITLE.match(title) or _PASSWORD_FIELD.search(source))
    return False
