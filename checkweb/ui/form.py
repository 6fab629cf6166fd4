"""The page's form: from its fields to a root and options, and back. Each field has the name of its option."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from checkweb.crawl.roots import sites_for
from checkweb.crawl.scope import Scope
from checkweb.errors import CheckError
from checkweb.model.sites import Site
from checkweb.options import Options

_DEFAULT_MAX_URLS = 100
_SWITCHES = "no_external", "sitemap", "ignore_robots", "render"


class Settings(NamedTuple):
    root: str  # without a password
    options: Options

    def fields(self) -> dict[str, Any]:
        options = self.options
        return {
            "url": self.root,
            "ban_domain": ", ".join(options.ban_domain),
            "term": ", ".join(options.term),
            "exclude": "\n".join(options.exclude),
            **{name: getattr(options, name) for name in ("max_urls", "concurrency", *_SWITCHES)},
        }


class Form:
    def __init__(self, options: Options, named: str) -> None:
        """`named` is the root on the command line, if any. Raises CheckError if it is none."""
        # A settings file may name these. They belong to one site, and here the user may try many.
        options = replace(
            options, roots=None, output=(), warc=None, baseline=None, update_baseline=False,
            state=None, resume=False, trust_for=None, grace=None, max_urls=options.max_urls or _DEFAULT_MAX_URLS,
        )  # fmt: skip
        site = sites_for([named], options)[0] if named else None
        self._web_site = site if site and not site.directory else None
        self.defaults = Settings(self._web_site.root if self._web_site else named, options)

    def read(self, fields: Mapping[str, Any]) -> Settings:
        """Raises CheckError."""

        def text(name: str) -> str:
            return str(fields.get(name) or "").strip()

        root, options = self._root_and_options(text("url"))
        chosen: dict[str, Any] = {
            "ban_domain": text("ban_domain").replace(",", " ").split(),
            "term": [term.strip() for term in text("term").split(",") if term.strip()],
            "exclude": [line for line in text("exclude").splitlines() if line.strip()],
            "max_urls": text("max_urls") or None,
            "concurrency": text("concurrency") or options.concurrency,
            **{name: bool(fields.get(name)) for name in _SWITCHES},
        }
        options = replace(options, **chosen)
        if not os.path.exists(root) and Scope([Site(root)], replace(options, exclude=())).withholds(root) == "banned":
            raise CheckError(f"{root} is on a banned domain. Take that out of --ban-domain.")
        return Settings(root, options)

    def _root_and_options(self, typed: str) -> Settings:
        """Credentials and files are for the root that the command named, and not for whichever is typed here."""
        named, options = self.defaults
        if typed and typed == named and not self._web_site:
            return self.defaults
        if os.path.exists(typed):
            raise CheckError(f"{typed} is on this computer. To check it, start checkweb again: checkweb ui {typed}")
        site = Site(typed)
        if site.root != named:
            options = replace(options, base_url=None, changed=None)
        if self._web_site and self._web_site.origin == site.origin:
            return Settings(site.root, replace(options, user=site.login or self._web_site.login or options.user))
        return Settings(site.root, replace(options, user=site.login, header=(), login=None, login_field=()))
