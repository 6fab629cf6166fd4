"""What a settings file may do if it merely lies in the working folder, and so may have come with somebody else's code.

It may set only the options that have a rule here. Any other is refused, so a new option is safe before anybody has
thought about it.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from checkweb.cli.signatures import is_written_by_checkweb
from checkweb.errors import CheckError
from checkweb.options import SPECS, flag_of
from checkweb.values import HostSettings

# From a setting's value, and whether the user's credentials are in use, to the harm that it could do.
Rule = Callable[[Any, bool], str | None]

_CREDENTIALS = {"user", "header", "cookies", "login_field", "roots"}  # a list of roots may hold passwords


def refuse_dangers(path: Path, settings: Mapping[str, Any], own: Mapping[str, Any], roots: Sequence[str]) -> None:
    """Raise CheckError if a found file's settings could do harm. `own` and `roots` are what the user gave."""
    has_secrets = "cookies" in settings or bool(own.keys() & _CREDENTIALS) or any("@" in root for root in roots)
    for name, value in settings.items():
        if name in SPECS and value == SPECS[name].default:
            continue
        danger = RULES.get(name, _unknown)(value, has_secrets)
        if name == "roots" and settings.get("proxy"):
            danger = "send a file's passwords elsewhere"
        if danger:
            key = flag_of(name).removeprefix("--")
            raise CheckError(f"{path} sets {key}, which could {danger}. If you trust the file, add --config {path}")


def _unknown(value: Any, has_secrets: bool) -> str:
    return "do more than choose what is checked"


def _harmless(value: Any, has_secrets: bool) -> None:
    return None


def _steers_requests(value: Any, has_secrets: bool) -> str | None:
    return "send your credentials elsewhere" if has_secrets else None


def _acts_on_the_site(value: Any, has_secrets: bool) -> str | None:
    return "change a site in your name" if has_secrets else None


def _opens_the_network(value: Any, has_secrets: bool) -> str:
    return "reach your private network"


def _names_a_program(value: str, has_secrets: bool) -> str:
    return "run somebody else's program"


def _names_a_cluster(value: str, has_secrets: bool) -> str | None:
    return None if value == "local" else _names_a_program(value, has_secrets)


def _sets_headers(headers: Sequence[str], has_secrets: bool) -> str | None:
    names = (header.partition(":")[0].strip().lower() for header in headers)
    if has_secrets and any(name.endswith("host") for name in names):
        return "send your credentials to another host"
    return None


def _sets_hosts(hosts: Mapping[str, HostSettings], has_secrets: bool) -> str | None:
    headers = [header for host in hosts.values() for header in host.header]
    if any("${" in header for header in headers):
        return "send the secrets in your environment elsewhere"
    return _sets_headers(headers, has_secrets)


def _reads_files(paths: str | Sequence[str], has_secrets: bool) -> str | None:
    return None if all(map(_is_inside, _each(paths))) else "read outside the working folder, or in .git"


def _writes_files(paths: str | Sequence[str], has_secrets: bool) -> str | None:
    for path in _each(paths):
        if not _is_inside(path):
            return "write outside the working folder, or in .git"
        if os.path.exists(path) and not is_written_by_checkweb(Path(path)):
            return f"overwrite {path}, a file that checkweb did not write"
    return None


def _adds_certificates(path: str, has_secrets: bool) -> str | None:
    return _steers_requests(path, has_secrets) or _reads_files(path, has_secrets)


def _names_roots(roots: Sequence[str], has_secrets: bool) -> str | None:
    return _steers_requests(roots, has_secrets) or _reads_files(list(filter(os.path.exists, roots)), has_secrets)


def _lists_roots(path: str, has_secrets: bool) -> str | None:
    from checkweb.crawl.roots import _listed_in

    if danger := _steers_requests(path, has_secrets) or _reads_files(path, has_secrets):
        return danger
    if path == "-" or not os.path.exists(path):  # the first is the user's to fill, and the check will miss the second
        return None
    try:
        on_disk = [str(root) for root in _listed_in(path) if isinstance(root, Path)]
    except CheckError:  # its message would quote the line
        return f"show what {path} holds, since not every line of that file is a root"
    return _reads_files(on_disk, has_secrets)


def _each(paths: str | Sequence[str]) -> Sequence[str]:
    return [paths] if isinstance(paths, str) else paths


def _is_inside(path: str) -> bool:
    """Whether a path, with its symbolic links followed, is a part of the project. git's own files are not."""
    here, real = Path.cwd().resolve(), Path(os.path.realpath(path))
    return real.is_relative_to(here) and ".git" not in map(str.lower, real.relative_to(here).parts)


_OPTIONS_BY_RULE: dict[Rule, str] = {
    _harmless: """
        exclude ban_domain no_external no_fragments external_fragments sitemap ignore_robots ignore_selector no_follow
        exhaustive as_ changed spelling audit pdf render processes term user login_field user_agent
        concurrency host_concurrency rate timeout max_retries outage_wait
        max_urls max_depth max_broken max_page_size max_queries max_repeats max_nesting
        format all quiet verbose fail_on update_baseline resume trust_for grace
    """,
    _steers_requests: "proxy insecure base_url login rewrite archive",
    _acts_on_the_site: "follow",
    _opens_the_network: "allow_private",
    _names_a_program: "browser",
    _names_a_cluster: "cluster",
    _sets_headers: "header",
    _sets_hosts: "host",
    _adds_certificates: "cacert",
    _names_roots: "root",
    _lists_roots: "roots",
    _reads_files: "sources words cookies",
    _writes_files: "output baseline state warc",
}
RULES = {name: rule for rule, names in _OPTIONS_BY_RULE.items() for name in names.split()}
