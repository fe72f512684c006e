"""Which global names a statement binds and uses, by Python's own rules of scope."""

import ast

from autograder.running.parsing.uses import MAX_DEPTH, Function, Use, dotted, last_name, parameters

_MAX_ALIASES = 20
ANY_NAME = "*"  # An attribute whose name is worked out at run time.
_IN_PLACE = {"shuffle", "fill_diagonal", "copyto", "put"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# Common nodes that need nothing but their children scanned, and so are told apart first.
_PLAIN = (ast.BinOp, ast.Tuple, ast.Return, ast.keyword, ast.Compare, ast.UnaryOp)
_DOTTED = (ast.Attribute, ast.Call, ast.Subscript)
_UNEVALUATED = {"annotation", "returns", "ctx", "op", "ops"}


class Scope:
    """The names of one top-level statement, or of a function, class or comprehension in it."""

    def __init__(self) -> None:
        self.bound: set[str] = set()
        self.functions: dict[str, Function | ast.ClassDef] = {}
        self.aliases: dict[str, list[Use]] = {}
        self.unread: dict[ast.AST | None, tuple[int, ...]] = {}  # Each function's idle parameters.
        self.stars: list[str] = []
        self.uses: list[Use] = []
        self.called: set[str] = set()  # The plain names that it calls, at any depth.
        self.strings: list[str] = []  # Its string literals, likewise.
        self.sets_globals: set[str] = set()
        self.attributes_set: list[tuple[str, ...]] = []
        self.changes_arguments = False
        self._declared: set[str] = set()
        self._assigned_outside: set[str] = set()

    def scan(self, node: ast.AST, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise RecursionError
        depth += 1
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Load):
                self.uses.append(Use((node.id,), node.lineno, node.col_offset))
            elif isinstance(node.ctx, ast.Store):
                self.bound.add(node.id)
        elif isinstance(node, ast.Constant):
            if isinstance(node.value, str):
                self.strings.append(node.value)
        elif isinstance(node, _PLAIN):
            self._children(node, depth)
        elif isinstance(node, _DOTTED) and (use := dotted(node)):
            self.uses.append(use)
            if use.imported:  # `importlib` itself is needed too.
                self._children(node, depth)
        elif isinstance(node, Function):
            self._function(node, depth)
        elif isinstance(node, ast.ClassDef):
            self._class(node, depth)
        elif isinstance(node, _COMPREHENSIONS):
            self.scan(node.generators[0].iter, depth)
            inner = Scope()
            inner._children(node, depth)
            self.bound |= inner._assigned_outside
            self._absorb(inner)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            self._import(node)
        elif not (isinstance(node, ast.AnnAssign) and node.value is None):
            self._notice(node)
            self._children(node, depth)

    def mentions(self) -> list[Use]:
        """Its uses, and what its aliases and imports stand for."""
        return [use for group in (self.uses, *self.aliases.values()) for use in group]

    def _children(self, node: ast.AST, depth: int) -> None:
        for field in node._fields:
            if field not in _UNEVALUATED:
                value = getattr(node, field, None)
                for child in value if isinstance(value, list) else (value,):
                    if isinstance(child, ast.AST):
                        self.scan(child, depth)

    def _notice(self, node: ast.AST) -> None:
        match node:
            case ast.Call(func=ast.Name(id=name)):
                self.called.add(name)
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._assign(target, value)
            case ast.AugAssign(target=ast.Name() as target):
                self._write(target)
            case ast.Subscript(ctx=ast.Store() | ast.Del()):
                self._write(node.value)
            case ast.Attribute(value=owner, attr=name, ctx=ast.Store()):
                self._set_attribute(owner, name)
            case ast.Expr(ast.Call(ast.Name("setattr"), [owner, ast.Constant(str(name)), _])):
                self._set_attribute(owner, name)
            case ast.Expr(ast.Call(ast.Name("setattr"), [owner, _, _])):
                self._set_attribute(owner, ANY_NAME)
            case ast.Expr(value=ast.Call(func=function, args=args)):
                # A call whose result is thrown away is there for its effect.
                if args and last_name(function) in _IN_PLACE:
                    self._write(args[0])
                if isinstance(function, ast.Attribute):
                    self._write(function.value)
            case ast.NamedExpr(target=target):
                self._assigned_outside.add(target.id)
            case ast.Global(names=names):
                self._declared.update(names)
            case (
                ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(name=str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                self.bound.add(name)

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts, strict=False):
                self._assign(*pair)
        elif isinstance(target, ast.Name):
            if isinstance(value, ast.Lambda):
                self.functions[target.id] = value
            elif use := dotted(value):
                self.aliases.setdefault(target.id, []).append(use)

    def _set_attribute(self, owner: ast.expr, name: str) -> None:
        self._write(owner)
        if use := dotted(owner):
            self.attributes_set.append((*use.path, name))

    def _write(self, node: ast.expr) -> None:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            self.uses.append(Use((node.id,), node.lineno, node.col_offset, writes=True))

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            path = tuple(alias.name.split("."))
            if isinstance(node, ast.ImportFrom):
                if alias.name == "*":
                    self.stars.append(node.module or "")
                    continue
                path = (*node.module.split("."), *path) if node.module else path
            elif not alias.asname:
                path = path[:1]
            name = alias.asname or path[-1]
            self.bound.add(name)
            self.aliases.setdefault(name, []).append(Use(path, node.lineno, -1, imported=True))

    def _function(self, node: Function, depth: int) -> None:
        inner = Scope()
        arguments = node.args
        positional = parameters(node)
        named = [*positional, *arguments.kwonlyargs, arguments.vararg, arguments.kwarg]
        names = {argument.arg for argument in named if argument}
        inner.bound |= names
        outside = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
        for argument, default in zip(positional[::-1], arguments.defaults[::-1], strict=False):
            inner._assign(ast.Name(argument.arg), default)
        if not isinstance(node, ast.Lambda):
            self.bound.add(node.name)
            self.functions[node.name] = node
            outside += node.decorator_list
        for expression in outside:
            self.scan(expression, depth)
        for child in node.body if isinstance(node.body, list) else [node.body]:
            inner.scan(child, depth)
        read = {use.path[0] for use in inner.uses}
        if read.isdisjoint(("locals", "vars", "eval", "exec")):
            idle = (at for at, argument in enumerate(positional) if argument.arg not in read)
            self.unread[node] = tuple(idle)
        self.changes_arguments |= any(use.writes and use.path[0] in names for use in inner.uses)
        self.sets_globals |= inner.bound & inner._declared
        inner.bound -= inner._declared
        inner.uses = [use._replace(deferred=True) for use in inner._free()]
        inner.bound = set()  # What is left is free already.
        self._absorb(inner)

    def _class(self, node: ast.ClassDef, depth: int) -> None:
        self.bound.add(node.name)
        self.functions[node.name] = node
        for expression in (*node.decorator_list, *node.bases, *node.keywords):
            self.scan(expression, depth)
        inner = Scope()
        for child in node.body:
            inner.scan(child, depth)
        # Methods do not see the names of their class, and `EPS = EPS` reads the global.
        inner.bound = set(inner.functions)
        self.uses += [use for use in inner.uses if use.deferred]
        inner.uses = [use for use in inner.uses if not use.deferred]
        self._absorb(inner)

    def _absorb(self, inner: "Scope") -> None:
        self.uses += inner._free()
        self.called |= inner.called
        self.strings += inner.strings
        self.sets_globals |= inner.sets_globals

    def _free(self) -> list[Use]:
        """The uses that reach beyond this scope, with its own aliases followed."""
        free = []
        for use in self.uses:
            pending = [use]
            followed: set[str] = set()
            while pending:
                current = pending.pop()
                root = current.path[0]
                if current.imported or root not in self.bound:
                    free.append(current)
                elif root in self.aliases and root not in followed and len(followed) < _MAX_ALIASES:
                    followed.add(root)
                    pending += [
                        current._replace(path=a.path + current.path[1:], imported=a.imported)
                        for a in self.aliases[root][:_MAX_ALIASES]
                    ]
        return free
