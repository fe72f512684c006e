"""A mistake or an alternative, written into the solved script in place of the right function."""

import ast
import inspect
import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from autograder.running.reading.slicing import needed_source


@dataclass(frozen=True)
class Variant:
    name: str
    function: str  # The exercise that it replaces.
    mistake: str  # Its id, or empty for a right answer.
    code: str
    script: str  # The solved lesson with that code in it.


def as_variant(function: Any, solved: str) -> Variant:
    exercise = function.tag.exercise
    code = needed_source(_as_learner_code(inspect.getmodule(function)), [function.__name__])
    # A variant may be written as a small change to the right function's result.
    if (wrapped := re.sub(rf"\b{exercise}\(", f"first_{exercise}(", code)) != code:
        right = "\n".join(solved.split("\n")[_function_lines(solved)[exercise]])
        code = f"{right.replace(f'def {exercise}(', f'def first_{exercise}(')}\n\n\n{wrapped}"
    code = code.replace(f"def {function.__name__}(", f"def {exercise}(")
    script = substitute(solved, exercise, code)
    return Variant(function.__name__, exercise, function.tag.id, code, script)


def substitute(script: str, function: str, code: str) -> str:
    lines = script.split("\n")
    lines[_function_lines(script)[function]] = [code.rstrip()]
    return "\n".join(lines)


@cache
def _function_lines(script: str) -> dict[str, slice]:
    functions = (node for node in ast.parse(script).body if isinstance(node, ast.FunctionDef))
    return {node.name: slice(node.lineno - 1, node.end_lineno) for node in functions}


@cache
def _as_learner_code(module: ModuleType) -> str:
    """Without the tags and the explanations, and with helpers in place of their imports."""
    parts = []
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.FunctionDef) and hasattr(vars(module)[node.name], "tag"):
            node.decorator_list = node.decorator_list[1:]
            node.body = node.body[1:] if ast.get_docstring(node) else node.body
        if not (isinstance(node, ast.ImportFrom) and node.level):
            parts.append(ast.unparse(node))
        elif node.module and node.module != "lesson":  # The script defines the lesson's functions.
            helpers = import_module("." * node.level + node.module, module.__package__)
            parts.append(_as_learner_code(helpers))
    return "\n".join(parts)
