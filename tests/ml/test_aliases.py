import pickle
import subprocess
import sys
from importlib import import_module

import pytest
from django.utils.module_loading import import_string

from ml.aliases import Aliases

FILES = {
    "shop/__init__.py": "",
    "shop/till.py": "class Till: ...\nclass Receipt: ...\ndef add(): ...",
    "shop/kept.py": "def own(): ...",
    "shop/stock/__init__.py": "",
    "shop/stock/shelf.py": "class Shelf: ...",
    "shop/stock/cellar.py": "",
    "shop/left/__pycache__/stale.pyc": "",
}
TABLE = {
    "shop.register": "shop.till",
    "shop.counter": "shop.till",
    "shop.counter:Bill": "shop.till:Receipt",
    "shop.kept:total": "shop.till:add",
    "shop.left.behind:Rack": "shop.store.shelf:Shelf",
    "shop.store": "shop.stock",
    "shop.stock": "shop.stock.shelf",
}


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    for name, source in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", [Aliases(TABLE), *sys.meta_path])
    yield
    for name in [name for name in sys.modules if name.partition(".")[0] == "shop"]:
        del sys.modules[name]


def test_a_moved_module_is_the_same_object():
    import shop.register
    from shop import till

    assert shop.register is till
    assert till.__spec__.name == "shop.till"


def test_the_modules_of_a_moved_package_are_loaded_once():
    assert import_module("shop.store.shelf") is import_module("shop.stock.shelf")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("shop.register.Till", "shop.till.Till"),
        ("shop.counter.Till", "shop.till.Till"),
        ("shop.counter.Bill", "shop.till.Receipt"),
        ("shop.kept.total", "shop.till.add"),
        ("shop.left.behind.Rack", "shop.stock.shelf.Shelf"),
        ("shop.stock.Shelf", "shop.stock.shelf.Shelf"),
    ],
)
def test_an_old_name_is_imported_and_unpickled_as_the_new_object(old, new):
    module, _, name = old.rpartition(".")
    assert pickle.loads(f"c{module}\n{name}\n.".encode()) is import_string(new)
    for imported in (name, "*"):
        exec(f"from {module} import {imported}", found := {})
        assert found[name] is import_string(new)


def test_nothing_is_imported_until_an_old_name_is_used():
    from shop.kept import own
    from shop.stock import cellar

    assert (own.__module__, cellar.__name__) == ("shop.kept", "shop.stock.cellar")
    assert {"shop.till", "shop.stock.shelf"}.isdisjoint(sys.modules)


@pytest.mark.parametrize("module", ["shop", "shop.kept", "shop.counter", "shop.store", "shop.left"])
def test_what_never_existed_is_an_import_error(module):
    with pytest.raises(ImportError, match="nothing"):
        exec(f"from {module} import nothing")
    with pytest.raises(ModuleNotFoundError, match=f"{module}.nothing"):
        import_module(f"{module}.nothing")


@pytest.mark.parametrize(
    "package", ["factcheck_site", "verification", "annotations", "corpus", "jobs", "ml"]
)
def test_each_package_installs_the_table(package):
    code = f"import sys, {package}; print(*(type(it).__name__ for it in sys.meta_path))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split().count("Aliases") == 1
