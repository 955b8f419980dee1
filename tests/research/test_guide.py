"""The researcher's guide, run as it is written."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from earlylook_app.cli import app

GUIDE = (Path(__file__).parents[2] / "docs/guides/researchers.md").read_text()


@pytest.mark.parametrize("stack", ["laptop"], indirect=True)
def test_every_command_and_example_runs(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables, namespace = {}, {}
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", GUIDE, re.DOTALL):
        if language == "python":
            exec(code, namespace)
            continue
        for line in code.splitlines():
            captured = re.fullmatch(r"(\w+)=\$\((.*)\)", line)
            words = shlex.split(captured[2] if captured else line)[1:]
            result = CliRunner().invoke(app, [variables.get(word, word) for word in words])
            assert result.exit_code == 0, (line, result.output, result.exception)
            if captured:
                variables[f"${captured[1]}"] = result.output.strip()

    assert (tmp_path / "paper" / "report.pdf").stat().st_size > 10_000
    assert len(namespace["table"]) == len(namespace["members"]) > 100
