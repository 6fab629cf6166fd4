"""Links that act: those that may change something when they are requested, such as "Delete" or "Add to cart".

HTTP says that a GET changes nothing, but real applications delete, lock and publish on one. This module knows such a
link by its address or its label. `documents/html/elements.py` knows it by its markup.

    sign                                                  example                  counts
    an anti-forgery token                                 ?_wpnonce=77aa19c3       always
    a query that names a change                           ?action=edit             always
    a path that ends in an action                         /notes/7/delete          with credentials
    a label that is an order, on a link to a record       "Mark as read"           with credentials
    an administration area that the root is not in        /admin/users             with credentials
"""

import re
import unicodedata
from urllib.parse import unquote

from checkweb.model.urls import origin_of, path_of, target_of
from checkweb.patterns import regex

# These verbs name a change wherever they stand. The others are also everyday nouns, as in ?block=news or /blog/post.
_PLAIN_VERBS = frozenset(
    {"add", "remove", "delete", "del", "destroy", "trash", "untrash", "purge", "erase", "discard", "undelete"}
    | {"edit", "rename", "duplicate", "undo", "revert", "rollback", "restore", "toggle", "dismiss", "regenerate"}
    | {"approve", "unapprove", "reject", "publish", "unpublish", "unarchive", "unlock", "unban", "unblock", "revoke"}
    | {"activate", "deactivate", "enable", "disable", "uninstall", "impersonate", "masquerade", "cancel", "resend"}
    | {"subscribe", "unsubscribe", "unfollow", "unwatch", "unlike", "unstar", "unpin", "unflag", "upvote", "downvote"}
    | {"logout", "logoff", "signout", "reorder", "mark", "markread", "addtocart", "addtobasket"}
    # Deleting, removing and editing in German, French, Spanish, Portuguese, Italian and Dutch, without accents.
    | {"loeschen", "loschen", "entfernen", "bearbeiten", "supprimer", "effacer", "editer", "eliminar", "borrar"}
    | {"editar", "excluir", "apagar", "elimina", "cancella", "rimuovi", "verwijder", "verwijderen", "bewerken"}
)
_SURE_VERBS = _PLAIN_VERBS - {"mark"}  # "Mark" alone may be a name
_VERBS = _PLAIN_VERBS | (
    {"create", "save", "update", "reset", "clear", "empty", "flush", "move", "copy", "clone", "merge", "vote", "like"}
    | {"watch", "follow", "star", "pin", "flag", "spam", "lock", "ban", "block", "protect", "unprotect", "hide"}
    | {"close", "reopen", "accept", "decline", "confirm", "send", "buy", "pay", "leave", "join", "switch", "sync"}
    | {"start", "stop", "restart", "run", "retry", "rebuild", "fork", "favorite", "favourite", "bookmark"}
)
_VERBS_OF_A_COMMAND = _VERBS | (
    {"set", "new", "submit", "install", "upgrade", "import", "drop", "change", "modify", "modifier", "modifica"}
    | {"refresh", "actualize", "collapse", "expand"}
    | {"take", "steal", "claim", "assign", "resolve", "acknowledge", "grant", "promote", "demote", "kick", "mute"}
)
_COMMANDS_THAT_SHOW = frozenset(
    {"view", "show", "display", "read", "preview", "print", "list", "index", "browse", "search", "download", "export"}
    | {"history", "log", "diff", "blame", "raw", "source", "info", "details", "profile", "help", "next", "previous"}
)
# A command may run its words together, as in action=markpatrolled or action=deletecomment.
_RUN_TOGETHER = regex(
    r"(?:un)?(?:delete|remove|trash|approve|spam|publish|activate|subscribe|watch|toggle|update|save|create|reset)"
    r"|edit(?!or|ion)|add(?!ress|on|it)|mark(?!et|up|down)|\w+(?:delete|undo)$"
)
_COMMAND_KEYS = frozenset(
    {"act", "do", "op", "operation", "cmd", "command", "task", "mode", "method", "func", "function", "route", "sa", "a"}
)
_ONLY_DESCRIBE = frozenset({"date", "year", "month", "time", "at", "by", "filter"})  # as in ?publish_date=2026
_GOES_ON_AN_ORDER = frozenset({"this", "all", "selected", "as", "to", "from", "read", "unread"})
_WORD = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_IS_A_PLURAL = regex(r"[^s]s$")  # and so names a list, as "Replies" does
_ACCENT = regex("[\u0300-\u036f]")

_TOKEN_KEY = (
    r"(?![\w.-]*?(?:page|next|prev|paging|pagination|continuation|cursor)[\w.-]*?token)"  # these only turn a page
    r"(?:[\w.-]{0,40}?(?:nonce|csrf|xsrf|token)[\w.-]{0,20}|sectok|sesskey|form_?(?:key|hash)|my_post_key|sesc"
    r"|_(?==[0-9a-f]{32}\b))"  # with a shorter value, such as the time, it only gets past a cache
)
# Its separators may be escaped, where one address is passed on in the query of another.
_TOKEN = regex(rf"((?:[?&;]|%3F|%26){_TOKEN_KEY}(?:=|%3D)|/form_key/)((?:(?!%26)[^&#/\s\"'<>]){{6,}})", re.IGNORECASE)
_TOKEN_AS_A_KEY = regex(r"(?<=[?&;])[0-9a-f]{32}(?==1\b)")  # as Joomla writes it
_HIDDEN = "HIDDEN"

_SIGN_OUT_WORD = r"(?:(?:user)?(?:log|sign)[-_]?(?:out|off)|abmelden|deconnexion|cerrar[-_]?sesion|uitloggen)"
_NO_PICTURE = r"(?!\.(?:svg|png|gif|webp|jpe?g)\b)"
_SIGN_OUT = regex(
    rf"[/:]{_SIGN_OUT_WORD}{_NO_PICTURE}(?:\.\w+)?(?:[/?;]|$)|[?&=:]{_SIGN_OUT_WORD}(?:[&=]|$)", re.IGNORECASE
)

_ID = regex(r"\d+|[0-9a-f-]{32,}")
_SCRIPT_ENDING = regex(r"\.(?:php|aspx?|jsp|do|action|cgi|json)$")
_LANGUAGE = r"(?:/[a-z]{2}(?:[-_][a-zA-Z]{2})?)?"
_ADMINISTRATION = regex(
    rf"{_LANGUAGE}(?:/-)?/(?:\w+[-_])?(?:adm|administration|backend|backoffice|dashboard|manage|cms)(?=/|$)"
    r"|.*?(?<!/author)(?<!/users)(?<!/user)(?<!/tag)/(?:\w+[-_])?admin(?:istrator)?(?:\.php)?(?=/|$)"  # but no name
    r"|.*?/settings(?=/|$)",
    re.IGNORECASE,
)
_ADMINISTRATION_IN_A_QUERY = regex(r"[?&;](?:do|action|module|area|app)=admin\b")
# A manual's paths name its topics, so /docs/admin/ and /help/delete-account are only about these things.
_IN_A_MANUAL = regex(rf"{_LANGUAGE}/(?:docs?|documentation|help|manual|guides?|handbook|reference)/")

# Pages that change something as they are shown to an account, though no general sign gives them away.
_KNOWN_TO_ACT = regex(
    r"/wp-admin/(?:post-new|customize|site-editor|widgets|nav-menus|upgrade)\.php"  # WordPress saves drafts,
    r"|/wp-admin/(?:(?:theme|plugin)-editor|options-privacy|privacy-policy-guide)\.php|[?&]welcome=0"  # and settings,
    r"|/wp-admin/[\w-]+\.php\?(?:.*&)?mode="  # and the layout that a list was last shown in
    r"|/_(?:new|edit|upload|delete|diffpatch|cherrypick)/[^/]+/"  # the editor of Gitea and Forgejo,
    r"|[?&](?:style=(?:split|unified)|whitespace=(?:show-all|ignore-\w+))(?:&|$)"  # and their options for a diff
)


def acts(url: str, root: str | None = None) -> bool:
    """Whether a request may change something. Give the site's `root` if the request would carry credentials."""
    if has_token(url) or names_a_change(url, with_credentials=root is not None):
        return True
    if root is None:
        return False
    area = administration_area_of(url)
    return (area is not None and area != administration_area_of(root)) or bool(_KNOWN_TO_ACT.search(url))


def names_a_change(url: str, with_credentials: bool) -> bool:
    query = url.partition("?")[2]
    if query and _query_names_a_change(query):
        return True
    return with_credentials and _ends_in_an_action(path_of(url), query)


def is_an_order(label: str) -> bool:
    """As "Delete", "Add to cart" and "Toggle read" are, and the titles "Delete a branch" and "Mark" are not."""
    match _words_of(label):
        case [verb]:
            return verb in _SURE_VERBS
        case [verb, following, *rest]:
            return verb in _PLAIN_VERBS and following in _GOES_ON_AN_ORDER and len(rest) <= 2
    return False


def repeats_the_command(label: str, link: str) -> bool:
    """As "Escalate" does on ?action=escalate&id=7. No list has every verb, so only those that show are trusted."""
    word, query = label.strip().lower(), link.partition("#")[0].partition("?")[2]
    if not word.isalpha() or word in _COMMANDS_THAT_SHOW or _IS_A_PLURAL.search(word) or not _has_an_id(query):
        return False
    return any(_is_a_command(key) and value.lower() == word for key, value in _pairs_of(query))


def may_name_a_record(link: str) -> bool:
    """Whether it has a query or an id. Without one, a link labelled "Delete" is more likely a page of a manual."""
    address = link.partition("#")[0]
    return "?" in address or any(map(_ID.fullmatch, address.split("/")))


def signs_out(url: str) -> bool:
    return bool(_SIGN_OUT.search(target_of(url)))


def has_token(url: str) -> bool:
    return without_tokens(url) != url


def without_tokens(text: str) -> str:
    """The same address, or text with addresses in it, without the values of anti-forgery tokens."""
    if "=" not in text and "/form_key/" not in text:
        return text
    return _TOKEN_AS_A_KEY.sub(_HIDDEN, _TOKEN.sub(rf"\1{_HIDDEN}", text))


def administration_area_of(url: str) -> str | None:
    """The start of the address that all of the area's pages share, or None if the URL lies in no such area."""
    path = path_of(url)
    if area := None if _IN_A_MANUAL.match(path) else _ADMINISTRATION.match(path):
        return origin_of(url) + area[0]
    return origin_of(url) + path + "?" if _ADMINISTRATION_IN_A_QUERY.search(url) else None


def _query_names_a_change(query: str) -> bool:
    for key, value in _pairs_of(query):
        key_words = _words_of(key)
        if key_words and key_words[0] in _PLAIN_VERBS and key_words[-1] not in _ONLY_DESCRIBE:
            return True
        if _is_a_command(key) and any(map(_is_a_verb_of_a_command, _words_of(value))):
            return True
    return False


def _pairs_of(query: str) -> list[tuple[str, str]]:
    pairs = (unquote(pair).partition("=") for pair in re.split("[&;]", query))
    return [(key, value) for key, _, value in pairs]


def _has_an_id(query: str) -> bool:
    return any(_ID.fullmatch(value) for _, value in _pairs_of(query))


def _is_a_command(key: str) -> bool:
    return key.lower().strip("_") in _COMMAND_KEYS or key.lower().endswith("action")


def _is_a_verb_of_a_command(word: str) -> bool:
    return not _VERBS_OF_A_COMMAND.isdisjoint((word, word.removeprefix("un"))) or bool(_RUN_TOGETHER.match(word))


def _ends_in_an_action(path: str, query: str) -> bool:
    """As /notes/7/delete, /delete/note/7 and /cart/add-item do, and /help/how-to-delete-a-note does not."""
    segments = [segment for segment in unquote(path).split("/") if segment]
    names = [segment for segment in segments if not _ID.fullmatch(segment)]
    if not names:
        return False
    names_a_record = segments[-1] != names[-1] or _has_an_id(query)
    if len(names) > 1 and names[-2].lower() in _SURE_VERBS and names_a_record:
        return True
    name, has_id = _SCRIPT_ENDING.sub("", names[-1]), len(names) < len(segments)
    if "." in name and not has_id:  # a file, such as delete.html or add.png
        return False
    words = _words_of(name.partition(".")[0])
    is_a_topic = bool(_IN_A_MANUAL.match(path)) and not has_id
    match words:
        case [verb]:
            follows_a_thing = has_id or (len(names) > 2 and not is_a_topic)  # as in /posts/bread/like, unlike /start
            return verb in (_VERBS if follows_a_thing else _PLAIN_VERBS)
        case [first, last]:
            return not is_a_topic and (first in _PLAIN_VERBS or last in _PLAIN_VERBS)
        case [verb, "to" | "from" | "as" | "all", _]:
            return not is_a_topic and verb in _PLAIN_VERBS
    return False


def _words_of(name: str) -> list[str]:
    without_accents = name if name.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", name))
    return [word.lower() for word in _WORD.findall(without_accents)]
