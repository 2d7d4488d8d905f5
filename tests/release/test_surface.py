"""Every function, class, method, flag, route and kind of job of the release is still there."""

import ast
import json
import subprocess
import sys
from importlib import import_module
from pkgutil import resolve_name

from celery import current_app

from jobs.kinds import KINDS, job
from jobs.models import Queue
from ml.aliases.table import MOVED
from tests.support.release import ROOT, copy_of_checkout

JOBS = {
    "annotations.quality.tasks": "count_figures",
    "annotations.tasks": "follow_overlap import_upload remove_stale_uploads",
    "corpus.evidence.uploads": "add_to_library",
    "corpus.tasks": "fetch_article poll_feed poll_feeds read_feed_entry refresh_paper "
    "refresh_stale_papers resolve_project retry_citations",
    "verification.reports.overview": "count_report",
    "verification.tasks": "catch_up clear_storage compare fetch_dataset gather_evidence "
    "prefill_project train",
    "verification.unlabelled.launching": "build_unlabelled_set",
}
JOB_NAMES = {f"{module}.{name}" for module, names in JOBS.items() for name in names.split()}
JOBS_OF_A_WORKER = """
import django, factcheck_site.celery
django.setup()
factcheck_site.celery.app.loader.import_default_modules()
print(*factcheck_site.celery.app.tasks)
"""
EACH_IMPORTED_FIRST = """
import importlib, pkgutil, sys, ml
for name in [it.name for it in pkgutil.iter_modules(ml.__path__, "ml.") if it.ispkg]:
    for loaded in [it for it in sys.modules if it.startswith("ml.") and "aliases" not in it]:
        del sys.modules[loaded]
    print(importlib.import_module(name).__name__)
"""


def check_surface(released, checkout, *files):
    command = [sys.executable, released.parent / "surface.py", "check", *files]
    return subprocess.run(command, cwd=checkout, capture_output=True, text=True)


def test_the_names_flags_and_routes_of_every_release_are_kept(released):
    done = check_surface(released, ROOT, *released.parent.glob("*/surface.json"))
    assert (done.returncode, done.stdout.strip()) == (0, "0 breaks"), done.stdout + done.stderr


def test_the_check_fails_when_a_name_is_removed(released, tmp_path):
    surface = json.loads((released / "surface.json").read_text())
    # The other packages would load torch, to no purpose.
    surface["names"] = {k: v for k, v in surface["names"].items() if k.startswith("jobs.")}
    (tmp_path / "surface.json").write_text(json.dumps(surface))
    with (copy_of_checkout(tmp_path) / "jobs" / "control.py").open("a") as source:
        source.write("del retry\n")
    done = check_surface(released, tmp_path, "surface.json")
    assert done.returncode == 1
    assert "gone: jobs.control:retry" in done.stdout, done.stderr


def test_the_methods_of_the_released_classes_are_kept(released, release):
    """`surface.py` does not see methods."""
    gone, seen = [], 0
    for path in json.loads((released / "surface.json").read_text())["names"]:
        module, name = path.split(":")
        file = release.joinpath(*module.split("."))
        file = file / "__init__.py" if file.is_dir() else file.with_suffix(".py")
        source = file.read_text()
        if f"class {name}" not in source:
            continue
        for node in ast.parse(source).body:
            if isinstance(node, ast.ClassDef) and node.name == name:
                kept = getattr(import_module(module), name)
                methods = [it.name for it in node.body if isinstance(it, ast.FunctionDef)]
                public = [method for method in methods if not method.startswith("_")]
                seen += len(public)
                gone += [f"{path}.{method}" for method in public if not hasattr(kept, method)]
    assert seen > 300
    assert gone == []


def test_every_alias_leads_to_the_object_that_it_names():
    for old, new in MOVED.items():
        if ":" in old:
            assert resolve_name(old) is resolve_name(new), old
        else:
            before, now = import_module(old), import_module(new)
            own = [k for k, v in vars(now).items() if getattr(v, "__module__", "") == new]
            assert [name for name in own if not hasattr(before, name)] == [], old


def test_each_package_of_models_can_be_a_programs_first_import():
    command = [sys.executable, "-c", EACH_IMPORTED_FIRST]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "ml.evaluation" in done.stdout.split()


def test_a_worker_knows_every_released_job_by_its_name():
    command = [sys.executable, "-c", JOBS_OF_A_WORKER]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert JOB_NAMES - set(done.stdout.split()) == set()


def test_a_job_keeps_its_name_wherever_its_function_is():
    @job(Queue.INTAKE, name="elsewhere.tasks.named")
    def moved(attempt): ...

    assert KINDS.pop("elsewhere.tasks.named") is moved
    assert "elsewhere.tasks.named" in current_app.tasks
