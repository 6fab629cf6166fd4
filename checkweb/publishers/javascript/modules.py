"""A repository's JavaScript, TypeScript and JSON modules: what each imports, declares and exports. None is ever run."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from tree_sitter import Node

from checkweb.publishers.files import Files, folder_of, join, without_ending
from checkweb.publishers.javascript.expressions import Scope
from checkweb.publishers.javascript.nodes import field, statements_in, text_of
from checkweb.publishers.javascript.values import OTHER_KEYS, TOP, Computed, Quoted, Setting, member

_ENDINGS = ("", ".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".json", "/index.ts", "/index.js", "/index.mjs")
_LONGEST = 1_000_000  # characters of one module
_MOST_STEPS = 500_000  # for all of a project's modules
_MOST_CHANGES = 50  # to one variable
_CHANGE = r"((?:[!?]?\.\w+)*?)[!?]?(?:\.(?:push|unshift|splice)\(|(?:\[[^\]\n]*\])? *[|?+]*=(?![=>]))"
_AS_A_MODULE = "export default "  # JSON is an expression of JavaScript


class Modules:
    def __init__(self, files: Files) -> None:
        self.files = files
        self._modules: dict[str, Module] = {}
        self._steps = 0
        self.of_settings: set[str] = set()  # those that were asked for, and not only imported

    def settings_in(self, file: str) -> Setting:
        """What a module exports by default. A wrapper such as defineConfig({...}) stands for its arguments."""
        self.of_settings.add(file)
        try:
            return Setting(_unwrapped(self.module(file).export("default")))
        except RecursionError:
            return Setting(Computed())

    def module(self, file: str) -> "Module":
        if file not in self._modules:
            self._modules[file] = Module(self, file)
        return self._modules[file]

    def may_spend(self, steps: int) -> bool:
        """A few lines can describe a huge value. Once the steps are used up, the rest counts as computed."""
        self._steps += steps
        return self._steps <= _MOST_STEPS


def file_imported(files: Files, folder: str, specifier: str) -> str | None:
    """TypeScript lets "./a.js" name a.ts."""
    name = join(folder, specifier).rstrip("/")
    names = (stem + ending for stem in (name, without_ending(name)) for ending in _ENDINGS)
    return next(filter(files.is_file, names), None)


class Module:
    def __init__(self, modules: Modules, file: str) -> None:
        self.modules, self.file, self.text = modules, file, modules.files.text(file)
        self._prefix = _AS_A_MODULE if file.endswith(".json") else ""
        self._source = (self._prefix + self.text).encode(errors="replace") if len(self.text) <= _LONGEST else b""
        self._place = 0, 0  # of the last string, in bytes and in characters
        self._exports: dict[str, Callable[[], Any]] = {}
        self._exports_all_of: list[str] = []
        self.scope = Scope(self)
        self.scope.bind("__dirname", lambda: TOP + folder_of(file))
        for statement in statements_in(self._source):
            self._read(statement)

    def export(self, name: str) -> Any:
        if name in self._exports:
            return self._exports[name]()
        for specifier in self._exports_all_of:
            if not isinstance(value := self.imported(specifier, name), Computed):
                return value
        return member(self._exports["default"](), name) if "default" in self._exports else Computed()

    def imported(self, specifier: str, name: str | None = None) -> Any:
        """One export of another module, or without a name, what require() returns."""
        if not specifier.startswith("."):
            return Computed(specifier.removeprefix("node:") + ("" if name in (None, "default") else f".{name}"))
        file = file_imported(self.modules.files, folder_of(self.file), specifier)
        if file is None or not self.modules.may_spend(1):
            return Computed()
        module = self.modules.module(file)
        if name or list(module._exports) == ["default"]:
            return module.export(name or "default")
        return {OTHER_KEYS: Computed(), **{name: module.export(name) for name in module._exports}}

    def call_of_node_js(self, name: str, arguments: list[str]) -> Any:
        """The value of a call with strings, if it is one of those by which Node.js finds modules and paths."""
        first, folder = arguments[0], folder_of(self.file)
        match name:
            case "require" | "import":
                return self.imported(first)
            case "require.resolve":
                return TOP + join(folder, first) if first.startswith(".") else first
            case "path.join" | "path.resolve":
                return "/".join(arguments)
            case "path.dirname":
                return posixpath.dirname(first) + "/"
            case "url.fileURLToPath":
                return first
            case "URL" if arguments[1:] == [TOP + self.file]:
                return TOP + join(folder, first)
        return Computed(name, arguments)

    def quoted(self, node: Node) -> Quoted:
        """The parser counts bytes. Counting on from the last string keeps a long module from taking quadratic time."""
        (last, characters), start = self._place, node.start_byte
        between = len(self._source[min(last, start) : max(last, start)].decode(errors="replace"))
        self._place = start, characters + (between if start >= last else -between)
        return Quoted.at(text_of(node), self.file, self._place[1] - len(self._prefix))

    def changes_to(self, name: str) -> Iterator[tuple[list[str], str]]:
        """Each change to a variable, such as config.base = "/": the path of its keys, and the code after that."""
        for match in islice(re.finditer(re.escape(name) + _CHANGE, self.text), _MOST_CHANGES):
            before = self.text[max(0, match.start() - 20) : match.start()]
            if not re.search(r"(?:[\w$.]|(?:const|let|var|:) +)\Z", before):
                yield re.findall(r"\w+", match[1]), self.text[match.end() : match.end() + 1000].partition("\n\n")[0]

    def _read(self, statement: Node) -> None:
        if statement.type == "import_statement":
            self._read_import(statement)
        elif statement.type == "export_statement":
            self._read_export(statement)
        elif statement.type == "expression_statement" and statement.children[0].type == "assignment_expression":
            left, right = field(statement.children[0], "left"), field(statement.children[0], "right")
            if exported := re.fullmatch(r"module\.exports|(?:module\.)?exports\.(\w+)", text_of(left)):
                self._exports[exported[1] or "default"] = self.scope.later(right)
        else:
            self.scope.declare(statement)

    def _read_import(self, statement: Node) -> None:
        specifier = text_of(field(statement, "source"))[1:-1]
        clauses = (child for child in statement.named_children if child.type == "import_clause")
        for part in (part for clause in clauses for part in clause.named_children):
            if part.type == "identifier":
                self.scope.bind(text_of(part), partial(self.imported, specifier, "default"))
            elif part.type == "namespace_import":
                self.scope.bind(text_of(part.children[-1]), partial(self.imported, specifier))
            else:
                for name, alias in _names_in(part):
                    self.scope.bind(alias, partial(self.imported, specifier, name))

    def _read_export(self, statement: Node) -> None:
        specifier, last = text_of(field(statement, "source"))[1:-1], statement.named_children[-1:]
        clause = next((child for child in statement.named_children if child.type == "export_clause"), None)
        is_default = any(child.type in ("default", "=") for child in statement.children)
        if declaration := field(statement, "declaration"):
            for name in self.scope.declare(declaration):
                self._exports["default" if is_default else name] = partial(self.scope.value_of, name)
        elif is_default and last:
            self._exports["default"] = self.scope.later(field(statement, "value") or last[0])
        elif clause:
            find = partial(self.imported, specifier) if specifier else self.scope.value_of
            self._exports |= {alias: partial(find, name) for name, alias in _names_in(clause)}
        elif specifier:
            self._exports_all_of.append(specifier)


def _names_in(clause: Node) -> list[tuple[str, str]]:
    """For {a, b as c}: each name, with its alias or itself."""
    pairs = ((text_of(field(each, "name")), text_of(field(each, "alias"))) for each in clause.named_children)
    return [(name, alias or name) for name, alias in pairs if name]


def _unwrapped(value: Any) -> Any:
    if callable(value):
        return _unwrapped(value([]))
    if not isinstance(value, Computed):
        return value
    if value.guesses:
        return Computed(guesses=[_unwrapped(guess) for guess in value.guesses])
    objects = [each for each in map(_unwrapped, value.arguments) if isinstance(each, dict)]
    return {key: each[key] for each in objects for key in each} if objects else value
