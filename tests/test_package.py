import re
import subprocess
import sys

import pytest
from helpers import ROOT


def python(*arguments, cwd=None):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_importing_loads_only_numpy_and_the_standard_library():
    code = "import sys, numpy; old = {*sys.modules}; import nogo; print(*{*sys.modules} - old)"
    loaded = {name.split(".")[0] for name in python("-c", code).split()}
    assert {name for name in loaded - sys.stdlib_module_names if "cython" not in name} <= {
        "nogo",
        "numpy",
    }


def test_a_missing_extra_names_the_install_command():
    code = "import sys; sys.modules['hypothesis'] = None; import nogo.testing"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install ".[testing]"' in done.stderr


def test_the_custom_bot_example():
    wins = re.search(r"won (\d+) of 20", python(ROOT / "examples" / "custom_bot.py"))[1]
    assert int(wins) >= 16


def test_the_custom_evaluation_example():
    wins = re.findall(r"won (\d) of 5", python(ROOT / "examples" / "custom_evaluation.py"))
    assert [int(count) >= 4 for count in wins] == [True] * 3


def test_the_rule_checking_example():
    out = python(ROOT / "examples" / "find_a_bug.py")
    assert "which is illegal" in out
    assert out.endswith("The mended rules pass.\n")


@pytest.mark.parametrize(
    "page",
    [
        p
        for p in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
        if "```python" in p.read_text("utf-8")
    ],
    ids=lambda page: page.name,
)
def test_the_code_in_the_docs_runs(page, tmp_path):
    python(
        "-c",
        "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)),
        cwd=tmp_path,
    )
