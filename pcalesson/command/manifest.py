"""Which files make up the course: the one list behind the wheel, the sdist and ``pcalesson copy``.

The build runs this file before NumPy is installed, so it imports only the standard library.
"""

from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path("pcalesson")
# Where a wheel keeps the rest of the course. No such folder is in the repository.
BUNDLE = PACKAGE / "command" / "_course"

# Only what is named here is taken, since people keep rosters and their own data in their clones.
_FILES = (
    *("README.md", "CONTRIBUTING.md", "LICENSE", "Makefile", "_config.yml", "_toc.yml"),
    *("pyproject.toml", "constraints.txt", "environment.yml", "conftest.py"),
    *("CHANGELOG.md", ".gitignore", ".python-version", ".ci/run"),
)
_KINDS_IN_FOLDERS = {
    ".github": (".yml",),
    "book": (
        *(".ipynb", ".md", ".py", ".toml", ".html", ".css", ".js", ".sty"),
        *(".svg", ".png", ".jpg", ".woff2", "OFL.txt"),
    ),
    "pcalesson": (".py", "py.typed", ".csv", ".md", ".mplstyle", ".html", ".css", ".js"),
    "tests": (".py", ".json", ".csv", ".zip"),
}


def course_files(root: Path) -> dict[Path, Path]:
    """Map the place of each file in the course to the file itself.

    `root` holds the package: it is a clone, or the folder that a wheel was installed in.
    """
    rest = root / BUNDLE if (root / BUNDLE).is_dir() else root
    files = {Path(name): rest / name for name in _FILES}
    for folder, kinds in _KINDS_IN_FOLDERS.items():
        top = root if folder == PACKAGE.name else rest
        files |= {path.relative_to(top): path for path in _sources(top / folder, kinds)}
    return files


def _sources(folder: Path, kinds: tuple[str, ...]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in ("_build", BUNDLE.name):
            continue
        if path.is_file() and path.name.endswith(kinds):
            yield path
        # Assignments and virtual environments mark themselves as no part of the project.
        elif path.is_dir() and not any((path / m).exists() for m in (".gitignore", "pyvenv.cfg")):
            yield from _sources(path, kinds)
