"""Runs import-linter, which reads only Python, on a tree that shows it Cython's imports too."""

from __future__ import annotations

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from importlinter.cli import lint_imports

ROOT = Path(__file__).resolve().parent.parent
_IMPORT = re.compile(r"(?m)^ *(from nogo[\w.]* )c?(import (?:\([^)]*\)|.*))")


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "nogo")
        shutil.copytree(ROOT / "src" / "nogo", tree, ignore=shutil.ignore_patterns("*.so", "*.pyd"))
        for file in sorted(tree.rglob("*.p[yx][xd]")):
            with file.with_suffix(".py").open("a", encoding="utf-8") as shadow:
                for start, rest in _IMPORT.findall(file.read_text("utf-8")):
                    print(start + rest, file=shadow)
        sys.path.insert(0, folder)
        os.chdir(ROOT)
        return lint_imports(no_cache=True)


if __name__ == "__main__":
    sys.exit(main())
