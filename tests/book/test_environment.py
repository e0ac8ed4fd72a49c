"""environment.yml, which Binder and conda read, keeps in step with the rest of the project."""

import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
ENVIRONMENT = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))
PYTHON, PIP, FROM_PIP = ENVIRONMENT["dependencies"]


def test_pip_adds_the_pinned_package_with_the_extras_for_readers_and_instructors():
    assert (PIP, FROM_PIP) == ("pip", {"pip": ["-c constraints.txt", "-e .[book,teach]"]})
    assert {"book", "teach"} <= PROJECT["optional-dependencies"].keys()


def test_binders_python_is_the_oldest_that_the_package_supports():
    """Ruff reads that version, and so refuses syntax that Binder could not run."""
    assert PYTHON.replace("python=", ">=") == PROJECT["requires-python"]
