"""The dotted names that expressions read."""

import ast
from typing import NamedTuple

MAX_DEPTH = 150
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class Use(NamedTuple):
    path: tuple[str, ...]  # `np.linalg.inv` is ("np", "linalg", "inv").
    line: int
    column: int  # -1 where no variable stands in the text.
    imported: bool = False  # The path starts at a module's name, not at a variable.
    deferred: bool = False  # It is inside a function, so it happens only in a call.
    writes: bool = False  # It changes the object.


def parameters(node: Function) -> list[ast.arg]:
    return node.args.posonlyargs + node.args.args


def last_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def dotted(node: ast.expr) -> Use | None:
    """The dotted name that an expression reads, also where a string literal spells part of it."""
    start = node
    rest: list[str] = []
    for _ in range(MAX_DEPTH):
        match node:
            case ast.Name(id=name):
                return Use((name, *rest[::-1]), start.lineno, node.col_offset)
            case ast.Attribute(value=node, attr=name, ctx=ast.Load()):
                rest.append(name)
            case ast.Call(func=ast.Name(id="getattr"), args=[node, ast.Constant(str(name)), *more]):
                if not all(isinstance(default, ast.Constant) for default in more):
                    return None
                rest.append(name)
            case ast.Call(func=function, args=[ast.Constant(str(name)), *more], keywords=options):
                if last_name(function) not in ("import_module", "__import__"):
                    return None
                if last_name(function) == "__import__" and not (more or options):
                    name = name.partition(".")[0]  # It gives the package, as `import a.b` does.
                return Use((*name.split("."), *rest[::-1]), start.lineno, -1, imported=True)
            case ast.Subscript(ast.Call(ast.Name("globals")), ast.Constant(str(name)), ast.Load()):
                return Use((name, *rest[::-1]), start.lineno, -1)
            case _:
                return None
    return None
