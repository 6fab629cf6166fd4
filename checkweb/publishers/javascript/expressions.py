"""The value of a JavaScript expression, where its text alone gives it.

That covers literals, variables, spreads, sums of strings, paths, and functions that only return such a value.
Everything else is `Computed`. No loop is followed, and nothing is called that lies outside the text.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from tree_sitter import Node

from checkweb.patterns import regex
from checkweb.publishers.files import folder_of
from checkweb.publishers.javascript.nodes import field, may_return, parts_of, text_of, unescaped
from checkweb.publishers.javascript.values import OTHER_KEYS, TOP, Computed, member, possibilities

if TYPE_CHECKING:
    from checkweb.publishers.javascript.modules import Module

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
# Each has the value of the expression at this index among its parts.
_TRANSPARENT = {
    "parenthesized_expression": 0,
    "as_expression": 0,
    "satisfies_expression": 0,
    "non_null_expression": 0,
    "await_expression": 0,
    "computed_property_name": 0,
    "type_assertion": -1,
}
_ONLY_GIVES_A_TYPE = regex(r"\.define\w*Config\w*$|^Object\.freeze$")


class Scope:
    """The variables of a module or of one call of a function. Each is worked out when it is first needed."""

    def __init__(self, module: "Module", outer: "Scope | None" = None) -> None:
        self.module, self._outer = module, outer
        self._pending: dict[str, Callable[[], Any]] = {}
        self._values: dict[str, Any] = {}

    def bind(self, name: str, find: Callable[[], Any]) -> None:
        self._pending[name] = find

    def later(self, node: Node | None) -> Callable[[], Any]:
        """Return a function that gives an expression's value, and works it out only once."""
        name = f"expression {len(self._pending)}"
        self.bind(name, partial(self.evaluate, node))
        return partial(self.value_of, name)

    def declare(self, statement: Node) -> list[str]:
        """Bind the names that a statement declares, and return them."""
        if statement.type == "function_declaration":
            return self.bind_pattern(field(statement, "name"), partial(self.evaluate, statement))
        names = []
        if statement.type in ("lexical_declaration", "variable_declaration"):
            for declarator in parts_of(statement):
                names += self.bind_pattern(field(declarator, "name"), partial(self._variable, declarator))
        return names

    def bind_pattern(self, pattern: Node | None, find: Callable[[], Any]) -> list[str]:
        """A pattern is a name, or takes an object apart, as {a, b: c} does."""
        if pattern is None or pattern.type != "object_pattern":
            self.bind(text_of(pattern), find)
            return [text_of(pattern)]
        names = []
        for part in parts_of(pattern):
            key, name = text_of(field(part, "key") or part), text_of(field(part, "value") or part)
            self.bind(name, partial(lambda key: member(find(), key), key))
            names.append(name)
        return names

    def value_of(self, name: str) -> Any:
        if name not in self._pending:
            return self._outer.value_of(name) if self._outer else Computed(name)
        if name not in self._values:
            self._values[name] = Computed()  # which it is if it needs itself
            self._values[name] = self._pending[name]()
        return self._values[name]

    def _variable(self, declarator: Node) -> Any:
        value = self.evaluate(field(declarator, "value"))
        for path, code in self.module.changes_to(text_of(field(declarator, "name"))):
            value = _in_doubt(value, path, code)
        return value

    def evaluate(self, node: Node | None) -> Any:
        if node is None or not self.module.modules.may_spend(1):
            return Computed()
        match node.type:
            case "string" | "template_string":
                return self._string(node)
            case "object":
                return self._object(node)
            case "array":
                return self._list(node)
            case "identifier" | "shorthand_property_identifier":
                return self.value_of(text_of(node))
            case "number":
                return int(text) if re.fullmatch(r"[0-9]{1,9}", text := text_of(node)) else Computed()
            case "member_expression":
                return self._member(node)
            case "subscript_expression":
                key = self.evaluate(field(node, "index"))
                return member(self.evaluate(field(node, "object")), key) if isinstance(key, str) else Computed()
            case "call_expression" | "new_expression":
                return self._call(node)
            case "binary_expression":
                return self._binary(node)
            case "ternary_expression":
                condition = self.evaluate(field(node, "condition"))
                branches = [self.evaluate(field(node, name)) for name in ("consequence", "alternative")]
                return branches[not condition] if isinstance(condition, bool) else Computed(guesses=branches)
            case kind if kind in _CONSTANTS:
                return _CONSTANTS[kind]
            case kind if kind in _TRANSPARENT and (parts := parts_of(node)):
                return self.evaluate(parts[_TRANSPARENT[kind]])
            case kind if kind in _FUNCTIONS:
                return Function(node, self)
        return Computed(code=text_of(node))

    def _string(self, node: Node) -> Any:
        parts = node.named_children
        if len(parts) == 1 and parts[0].type == "string_fragment":
            return self.module.quoted(parts[0])
        return self._sum(
            [
                self.evaluate(part.named_child(0)) if part.type == "template_substitution" else unescaped(part)
                for part in parts
            ]
        )

    def _sum(self, parts: Sequence[Any]) -> Any:
        """Of strings. The guess for a sum with a computed part comes from that part's first guess."""
        guesses = [next((each for each in possibilities(part) if isinstance(each, str)), None) for part in parts]
        known = [guess for guess in guesses if guess is not None]
        if not self.module.modules.may_spend(sum(map(len, known)) // 10):
            return Computed()
        if len(known) < len(parts):
            return Computed(code=" ".join(known))
        return "".join(known) if all(isinstance(part, str) for part in parts) else Computed(guesses=["".join(known)])

    def _object(self, node: Node) -> dict[Any, Any]:
        entries: dict[Any, Any] = {}
        for part in parts_of(node):
            if part.type == "spread_element":
                entries |= self._spread_entries(self.evaluate(part.named_child(0)), entries)
            elif part.type == "pair":
                entries[self._key(field(part, "key"))] = self.evaluate(field(part, "value"))
            elif part.type == "ERROR":
                entries[OTHER_KEYS] = Computed()
            else:  # a method, or a variable under its own name
                entries[text_of(field(part, "name") or part)] = self.evaluate(part)
        return entries

    def _key(self, node: Node | None) -> Any:
        key = text_of(node) if node and node.type in ("property_identifier", "number") else self.evaluate(node)
        return key if isinstance(key, str) else OTHER_KEYS

    def _spread_entries(self, spread: Any, before: dict[Any, Any]) -> dict[Any, Any]:
        entries: dict[Any, Any] = {}
        for each in possibilities(spread):
            if isinstance(each, dict) and self.module.modules.may_spend(len(each)):
                for key, value in each.items():
                    entries[key] = value if each is spread else Computed(guesses=[value, before.get(key)])
            elif each:
                entries[OTHER_KEYS] = each
        return entries

    def _list(self, node: Node | None) -> list[Any]:
        return [item for part in parts_of(node) for item in self._items(part)]

    def _items(self, part: Node) -> Iterator[Any]:
        if part.type != "spread_element":
            yield self.evaluate(part)
            return
        spread = self.evaluate(part.named_child(0))
        for each in possibilities(spread):
            if isinstance(each, list) and self.module.modules.may_spend(len(each)):
                yield from each if each is spread else (Computed(guesses=[item, None]) for item in each)
            else:
                yield each if isinstance(each, Computed) else Computed()

    def _member(self, node: Node) -> Any:
        if text_of(node) == "import.meta.dirname":
            return TOP + folder_of(self.module.file)
        if text_of(node) == "import.meta.url":
            return TOP + self.module.file
        return member(self.evaluate(field(node, "object")), text_of(field(node, "property")))

    def _binary(self, node: Node) -> Any:
        operator = text_of(field(node, "operator"))
        left, right = self.evaluate(field(node, "left")), self.evaluate(field(node, "right"))
        if operator == "+":
            return self._sum([left, right])
        if operator not in ("||", "??", "&&"):
            return Computed()
        if isinstance(left, Computed):
            return Computed(guesses=[right, False] if operator == "&&" else [left, right])
        is_true = bool(left) or isinstance(left, list | dict)
        return left if {"||": is_true, "??": left is not None, "&&": not is_true}[operator] else right

    def _call(self, node: Node) -> Any:
        callee = field(node, "function") or field(node, "constructor")
        arguments = self._list(field(node, "arguments"))
        if text_of(field(callee, "property")) == "filter" and text_of(field(node, "arguments")) == "(Boolean)":
            return self.evaluate(field(callee, "object"))
        function = self.evaluate(callee)
        if isinstance(function, Function):
            return function(arguments)
        name = text_of(callee) if callee and callee.type == "import" else getattr(function, "name", "")
        if text_of(callee) in ("require", "require.resolve"):  # which a module may have made for itself
            name = text_of(callee)
        if len(arguments) == 1 and _ONLY_GIVES_A_TYPE.search(name):
            return arguments[0]
        if arguments and all(isinstance(argument, str) for argument in arguments):
            return self.module.call_of_node_js(name, arguments)
        return Computed(name, arguments, code="" if name else text_of(callee))


class Function(Computed):
    """A function of the repository's own. Outside the settings, its code is its whole module, with its helpers."""

    def __init__(self, node: Node, scope: Scope) -> None:
        module = scope.module
        super().__init__(code=text_of(node) if module.file in module.modules.of_settings else module.text)
        self._node, self._scope, self._is_called = node, scope, False

    def __call__(self, arguments: Sequence[Any]) -> Any:
        """What it returns, if it has no other way out than its last statement."""
        body, scope = field(self._node, "body"), self._scope_for(arguments)
        if body is not None and body.type == "statement_block":
            statements = parts_of(body)
            returns = [each for each in statements if may_return(each)]
            for statement in statements:
                scope.declare(statement)
            is_plain = len(returns) == 1 and returns[0].type == "return_statement"
            body = next(iter(parts_of(returns[0])), None) if is_plain else None
        if body is None or self._is_called:
            return Computed(arguments=arguments, code=self.code)
        self._is_called = True
        try:
            result = scope.evaluate(body)
        finally:
            self._is_called = False
        is_opaque = type(result) is Computed and not (result.name or result.guesses or result.arguments)
        return Computed(arguments=arguments, code=self.code) if is_opaque else result

    def _scope_for(self, arguments: Sequence[Any]) -> Scope:
        scope = Scope(self._scope.module, self._scope)
        only = field(self._node, "parameter")
        for index, parameter in enumerate([only] if only else parts_of(field(self._node, "parameters"))):
            if index < len(arguments):
                find = partial(arguments.__getitem__, index)
            else:
                find = partial(scope.evaluate, field(parameter, "value"))
            scope.bind_pattern(field(parameter, "pattern") or parameter, find)
        return scope


def _in_doubt(value: Any, path: list[str], code: str) -> Any:
    """Return the value, with what lies at a path of keys as a mere guess, since this code may change it."""
    if path and isinstance(value, dict):
        return value | {path[0]: _in_doubt(value.get(path[0]), path[1:], code)}
    return Computed(guesses=[value, Computed(code=code)])
