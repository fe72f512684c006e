"""Top-level statements that set an attribute of a module, such as `np.float = float`.

One runs only for a function that uses that attribute, so it can cost no other function.
"""

from collections.abc import Iterator

from autograder.running.parsing.scopes import ANY_NAME
from autograder.running.reading.modules import Entry, Module


def patches_of(module: Module, path: tuple[str, ...], limit: int) -> list[Entry]:
    """Those that set this dotted name. From `limit` on, only a missing name is supplied."""
    found = []
    for entry, target in _patches(module):
        *owner, name = target
        if len(path) >= len(target) and list(path[: len(owner)]) == owner:
            wanted = path[len(owner)]
            missing = module.exports(".".join(owner), wanted) is False
            used = name == wanted or module.own(owner)  # Their own functions may read any setting.
            if (used and entry.index < limit) or (missing and name in (wanted, ANY_NAME)):
                found.append(entry)
    return found


def _patches(module: Module) -> Iterator[tuple[Entry, tuple[str, ...]]]:
    for entry in module.setters:
        for root, *rest in entry.statement.scope.attributes_set:
            for binder in module.binders(root):
                for imported in module.imported_as(binder, root):
                    yield entry, (*imported, *rest)
