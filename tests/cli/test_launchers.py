import ast
import json
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from fomo_kernel.cli import environment
from support.product import ENTRY, REPOSITORY, SKILL

REQUIREMENTS = (SKILL / "requirements.txt").read_text().split()
PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())


def run_bare(product, *arguments):
    """-S leaves Python without any installed package."""
    command = [sys.executable, "-S", ENTRY, *arguments]
    return subprocess.run(command, env=product.env, capture_output=True, encoding="utf-8")


def test_every_list_of_packages_is_the_same():
    assert PROJECT["project"]["dependencies"] == REQUIREMENTS
    for launcher in ENTRY.parent.glob("*.py"):
        header = re.search(r"# /// script\n(.*?)# ///\n", launcher.read_text(), re.DOTALL)[1]
        assert tomllib.loads(re.sub(r"(?m)^# ?", "", header))["dependencies"] == REQUIREMENTS


def test_every_package_that_the_engine_imports_is_declared():
    imported = set()
    for path in ENTRY.parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    owners = packages_distributions()
    outside = imported - sys.stdlib_module_names - {"fomo_kernel"}
    needed = {owners[module][0].lower().replace("_", "-") for module in outside}
    assert needed <= set(environment.lowest_versions())


def test_the_wheel_and_the_plugin_hold_the_whole_skill(product):
    shipped = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    parts = {*SKILL.glob("[!.]*"), *ENTRY.parent.glob("*.py")} - {ENTRY.parent}
    assert {REPOSITORY / name for name in shipped} == parts
    plugin = json.loads((REPOSITORY / ".claude-plugin/plugin.json").read_text())
    assert product.text("--version").split() == ["fomo-kernel", plugin["version"]]


@pytest.mark.parametrize(("language", "word"), [("en", "once"), ("zh-TW", "一次")])
def test_a_bare_python_names_the_one_command(product, language, word):
    done = run_bare(product, "prepare", "--language", language)
    assert (done.returncode, json.loads(done.stdout)["code"]) == (2, "needs_setup")
    assert word in done.stderr and done.stderr.endswith(" setup\n")
    assert not list(product.home.iterdir())


def test_setup_leaves_a_folder_of_other_files_alone(product):
    product.env["FOMO_KERNEL_VENV"] = str(product.folder)
    assert json.loads(run_bare(product, "setup").stdout)["code"] == "folder_taken"


def test_an_environment_is_ready_until_its_list_changes(tmp_path, monkeypatch):
    commands = []

    def pretend(*command, quietly=False):
        commands.append(command)
        environment.python_in(folder).parent.mkdir(exist_ok=True)
        environment.python_in(folder).touch()
        return True

    folder, wanted = tmp_path / "venv", tmp_path / "requirements.txt"
    wanted.write_text("one")
    monkeypatch.setattr(environment, "_succeeds", pretend)
    for _ in range(2):
        environment.set_up(folder, wanted, [])
    assert [Path(command[0]).is_relative_to(folder) for command in commands] == [False, True]
    wanted.write_text("two")
    assert not environment.is_ready(folder, wanted)
