"""Reads the source, to find the calls from the dashboard that write without a role check."""

import ast
import fnmatch
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.model.team_settings import ROLES

# Every write goes through `store.write()` or one of these, and so does every paid call.
_WRITERS = ("pipeline.settings_file._write", "pipeline.jobs.judging.calls.metered_calls")


class Use(NamedTuple):
    name: str
    place: str
    rank: int  # of the highest role that has been required on every way to it; -1 for none
    is_call: bool


@dataclass
class Function:
    writes: bool = False
    uses: list[Use] = field(default_factory=list)


def unguarded_writes(sources, lesser_roles):
    """`lesser_roles` has the functions that need less than admin; None where no role is needed."""
    trees = {module: ast.parse(text) for module, text in sources.items()}
    functions = {}
    for module in trees:
        functions |= _functions(module, trees)
    needs = {
        name: -1 if role is None else ROLES.index(role)
        for pattern, role in lesser_roles.items()
        for name in fnmatch.filter(functions, pattern)
    }

    def needed(name, seen=()):
        if name in needs or name in seen or name not in functions:
            return needs.get(name, -1)
        one = functions[name]
        own = len(ROLES) - 1 if one.writes or name in _WRITERS else -1
        needs[name] = max([own, *(needed(use.name, (*seen, name)) for use in one.uses)])
        return needs[name]

    pages = {name: one for name, one in functions.items() if name.startswith("dashboard.")}

    def granted(name, seen=()):
        """What all its callers have required. A callback runs later, so it must ask itself."""
        ranks = [
            max(use.rank, granted(caller, (*seen, name))) if use.is_call else -1
            for caller, one in pages.items()
            for use in one.uses
            if use.name == name and caller not in seen
        ]
        return min(ranks, default=-1)

    direct = [f"{name} writes by itself" for name, one in pages.items() if one.writes]
    return direct + [
        f"{use.place}: {use.name} needs access.require({ROLES[needed(use.name)]!r})"
        for name, one in pages.items()
        for use in one.uses
        if use.name not in pages and needed(use.name) > use.rank
        if needed(use.name) > granted(name)
    ]


def _functions(module, trees):
    tree, names = trees[module], {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            names |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    names |= {node.name: f"{module}.{node.name}" for node in tree.body if hasattr(node, "name")}
    # Types are not inferred: `x.save()` may be the method of any class that the module names.
    methods = {}
    for name in names.values():
        home, _, last = name.rpartition(".")
        for method in _definitions(trees.get(home), last):
            methods.setdefault(method.name, []).append(f"{name}.{method.name}")

    def resolve(node, is_call):
        if isinstance(node, ast.Name) and node.id in names:
            return [names[node.id], *[f"{names[node.id]}.__init__"] * is_call]
        if not isinstance(node, ast.Attribute):
            return []
        owner = names.get(getattr(node.value, "id", None))
        if owner in trees:
            return [f"{owner}.{node.attr}"]
        return methods.get(node.attr, []) if is_call else []

    def read(definition):
        function = Function()
        for node, rank, is_call in _walk(definition, -1):
            if getattr(node, "attr", None) == "write":
                function.writes |= ast.unparse(node).endswith("store.write")
            for name in resolve(node, is_call):
                function.uses.append(Use(name, f"{module}:{node.lineno}", rank, is_call))
        return function

    found = {f"{module}.{node.name}": read(node) for node in _definitions(tree)}
    for owner in (node.name for node in tree.body if isinstance(node, ast.ClassDef)):
        found |= {f"{module}.{owner}.{one.name}": read(one) for one in _definitions(tree, owner)}
    return found


def _definitions(tree, class_name=None):
    body = tree.body if tree else []
    if class_name:
        classes = (n for n in body if isinstance(n, ast.ClassDef) and n.name == class_name)
        body = [node for one in classes for node in one.body]
    return [node for node in body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]


def _walk(node, rank, is_call=False):
    """A `require` guards the later statements of its own block, and all inside them."""
    yield node, rank, is_call
    if isinstance(node, ast.Lambda | ast.FunctionDef):
        rank = -1
    for name, value in ast.iter_fields(node):
        inner = rank
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from _walk(child, inner, name == "func")
                inner = max(inner, _required(child))


def _required(statement):
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="require"), [ast.Constant(role)])):
            return ROLES.index(role)
    return -1
