"""Keeps the import paths of earlier releases working, and imports nothing until one is used.

It serves every package, and is in `ml` because that is the only one that all the others may import.
"""

import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from ml.aliases.table import MOVED

__all__ = ["Aliases", "install"]


def install() -> None:
    sys.meta_path.insert(0, Aliases(MOVED))


class Aliases:
    """An import hook for a table such as `MOVED`."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self.modules = {old: new for old, new in table.items() if ":" not in old}
        self.names: dict[str, dict[str, str]] = {}
        for old, new in table.items():
            module, _, name = old.partition(":")
            if name:
                self.names.setdefault(module, {})[name] = new
        self.listed = {*self.modules, *self.names}
        self.packages = {it[:at] for it in self.listed for at in range(len(it)) if it[at] == "."}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        new = self._new_path(name)
        if not (new or name in self.listed or name in self.packages):
            return None
        parent = name.rpartition(".")[0]
        # The files in a moved package must be loaded only once, under their new names.
        is_in_moved_package = bool(parent) and sys.modules[parent].__name__ != parent
        spec = None if is_in_moved_package else _spec_on_disk(name, path)
        if spec and name not in self.listed:
            return None
        if spec:
            names, fallback = self.names.get(name, {}), self.modules.get(name)
            spec.loader.create_module = lambda _: _Forwarding(name, names, fallback)  # type: ignore[method-assign, union-attr]
            return spec
        if new and name not in self.listed and name not in self.packages and not _exists(new):
            return None
        loader: Any = _Loader(self.names.get(name, {}), new, has_children=name in self.packages)
        return ModuleSpec(name, loader, is_package=True)

    def _new_path(self, name: str) -> str | None:
        """A module's own row, or else that of a package which moved with the module in it."""
        parent, _, child = name.rpartition(".")
        if name in self.modules or not parent:
            return self.modules.get(name)
        new_parent = self._new_path(parent)
        return new_parent and f"{new_parent}.{child}"


class _Loader:
    """Stands for a module that is gone. One that only moved is the very same object."""

    def __init__(self, names: Mapping[str, str], new: str | None, *, has_children: bool) -> None:
        self.names, self.new, self.has_children = names, new, has_children

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Forwarding(spec.name, self.names, self.new)

    def exec_module(self, module: ModuleType) -> None:
        if self.new and not self.names and not self.has_children:
            sys.modules[module.__name__] = import_module(self.new)


class _Forwarding(ModuleType):
    """A module that takes what it lacks from the rows for its names, and then from `fallback`."""

    def __init__(self, name: str, names: Mapping[str, str], fallback: str | None) -> None:
        super().__init__(name)
        self._moved_names, self._moved_to = names, fallback

    def __getattr__(self, name: str) -> Any:
        if name in self._moved_names:
            module, _, new_name = self._moved_names[name].partition(":")
            return getattr(import_module(module), new_name)
        if name == "__all__":
            inherited = vars(import_module(self._moved_to)) if self._moved_to else {}
            names = {*vars(self), *inherited, *self._moved_names}
            return sorted(each for each in names if not each.startswith("_"))
        # `from package import module` asks here first, and must not load the fallback.
        is_submodule = _spec_on_disk(name, vars(self).get("__path__", []))
        if self._moved_to and not (name.startswith("__") or is_submodule):
            return getattr(import_module(self._moved_to), name)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


def _spec_on_disk(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    """A folder with only `__pycache__`, which git leaves behind after a move, does not count."""
    spec = PathFinder.find_spec(name, path)
    return spec if spec and spec.origin else None


def _exists(name: str) -> bool:
    try:
        import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        return False
    return True
