"""The command line, built from the options' own definitions."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from checkweb.cli.help import EPILOG, OVERVIEW, is_common, other_options
from checkweb.errors import CheckError
from checkweb.options import INVENTORY, NOT_FOR_A_COMPARISON, SPECS, Spec, flag_of
from checkweb.version import __version__

_COMMANDS = {
    "check": ("checkweb [options] ROOT...", "Find the broken links of a web site."),
    "fix": ("checkweb fix [options] ROOT...", "Print a patch that repairs broken links in the files that people edit."),
    "compare": ("checkweb compare [options] OLD NEW", "Check that links to an old site still work on the new one."),
    "links": ("checkweb links [options] [URL]", "Print one page's http(s) links, each once, in page order."),
    "inventory": ("checkweb inventory [options] ROOT...", "Crawl a site and report it page by page."),
    "ui": ("checkweb ui [options] [URL]", "Start a crawl and browse its report, on a page in your browser."),
}
_FOR_A_FIX = {
    "write": "change the files instead",
    "interactive": "also offer the suggestions that nothing proves",
    "redirects": "also replace permanent redirects by their ends",
    "only_words": "correct misspelt words, and leave the links alone",
}

# These say where a check's results go, or what they are compared with.
_FOR_A_CHECK = (
    "roots", "format", "output", "baseline", "update_baseline", "state", "resume", "trust_for", "grace", "warc",
)  # fmt: skip
_INSTEAD = {
    "ui": "Download the report from its page, or run checkweb without ui.",
    "links": "It only prints one page's links.",
    "compare": "It only compares the old site's addresses and pages with the new site's.",
}
WITHOUT_REPORTS = frozenset({"ui", "links"})  # the commands that write no --output


class Invocation(NamedTuple):
    command: str
    roots: list[str]
    options: dict[str, Any]  # only those that were given
    config: str | None
    port: int
    no_browser: bool
    wishes: dict[str, bool]  # for a fix
    rules: str | None  # for a comparison


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized"):  # what follows a mistyped option may be a secret
            message = "unknown option " + " ".join(re.findall(r"(?<!\S)(--[\w-]+|-\w)", message)[:1])
        raise CheckError(f"{message[0].upper()}{message[1:]}. See checkweb --help.")


class _Help(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        specs = {name: spec for name, spec in _specs_of(self.const).items() if not _is_idle(name, self.const)}
        brief = build_parser(self.const, is_brief=True)
        brief.epilog = other_options(specs) + (f"\n\n{brief.epilog}" if brief.epilog else "")
        brief.print_help()
        parser.exit()


def parse_arguments(arguments: Sequence[str]) -> Invocation:
    named = bool(arguments) and arguments[0] in _COMMANDS.keys() - {"check"}
    command = arguments[0] if named else "check"
    given = vars(build_parser(command).parse_intermixed_args(arguments[named:]))
    roots, config = given.pop("root", []), given.pop("config", None)
    port, no_browser = given.pop("port", 0), given.pop("no_browser", False)
    rules = given.pop("rules", None)
    wishes = {name: given.pop(name, False) for name in _FOR_A_FIX}
    # A settings file serves every command, but an option that was typed must not be ignored.
    if idle := [name for name in given if _is_idle(name, command) and given[name] != SPECS[name].default]:
        raise CheckError(f"checkweb {command} does not take {flag_of(idle[0])}. {_INSTEAD[command]}")
    return Invocation(command, roots, given, config, port, no_browser, wishes, rules)


def outputs_named_in(arguments: Sequence[str]) -> list[str]:
    """The values of --output, even on a command line that is wrong in some other way."""
    if WITHOUT_REPORTS.intersection(arguments[:1]):
        return []
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("-o", "--output", action="append", nargs="?", default=[])
    return [path for path in parser.parse_known_args(arguments)[0].output if path]


def build_parser(command: str, is_brief: bool = False) -> argparse.ArgumentParser:
    """A brief one has only the common options, and serves only to print their help."""
    usage, description = _COMMANDS[command]
    parser = _Parser(
        "checkweb",
        usage,
        description + (OVERVIEW if command == "check" else ""),
        EPILOG if command == "check" else None,
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, max_help_position=28),
        argument_default=argparse.SUPPRESS,
        add_help=False,
        allow_abbrev=False,  # or each new option could break somebody's script
    )
    parser.add_argument("root", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("-h", "--help", action=_Help, nargs=0, const=command, help="show the common options")
    parser.add_argument("--help-all", action="help", help="explain every option")
    parser.add_argument("--version", action="version", version=f"checkweb {__version__}")
    parser.add_argument("--config", metavar="FILE", help="take settings from this file, in place of checkweb.toml")
    if command == "compare":
        formats = "_redirects, .htaccess, *.conf for nginx, vercel.json or *.csv"
        parser.add_argument("--rules", metavar="FILE", help=f"add redirects for the suggestions to {formats}")
    if command == "ui":
        parser.add_argument("--port", type=int, metavar="N", help="listen on this port of 127.0.0.1 (any free one)")
        parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    if command == "fix":
        for name, help in _FOR_A_FIX.items():
            parser.add_argument(flag_of(name), action="store_true", help=help)
    groups = {"common options": parser.add_argument_group("common options")}
    for name, spec in _specs_of(command).items():
        if is_brief and not is_common(name):
            continue
        title = "common options" if is_common(name) else spec.group.lower()
        group = groups[title] = groups.get(title) or parser.add_argument_group(title)
        flags = [f"-{name[0]}", flag_of(name)] if name in ("quiet", "verbose", "output") else [flag_of(name)]
        if not spec.placeholder:
            action = group.add_argument(*flags, action="store_true", help=spec.help)
        elif spec.default == ():
            action = group.add_argument(
                *flags, action="append", metavar=spec.placeholder, help=f"{spec.help}; may repeat"
            )
        else:
            default = f" ({spec.default})" if spec.default else ""
            action = group.add_argument(*flags, dest=name, metavar=spec.placeholder, help=spec.help + default)
        if _is_idle(name, command):
            action.help = argparse.SUPPRESS
    return parser


def _specs_of(command: str) -> dict[str, Spec]:
    return {name: spec for name, spec in SPECS.items() if spec.group != INVENTORY or command in ("inventory", "ui")}


def _is_idle(name: str, command: str) -> bool:
    if command == "compare":
        return name in NOT_FOR_A_COMPARISON
    return command in _INSTEAD and name in _FOR_A_CHECK
