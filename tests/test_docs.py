"""The manual's commands run, its links lead somewhere, and it covers every command and flag."""

import importlib
import io
import os
import re
import runpy
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
import typer

import docx2md
from build_docx import EXAMPLE, ROOT, docx, p
from docx2md.audit.findings import KINDS
from docx2md.cli import COMMANDS
from docx2md.observe.selectors import SELECTORS

PAGES = [ROOT / "README.md", ROOT / "SECURITY.md"]
PAGES += [
    page for folder in ("docs", "adr", "evidence") for page in sorted(ROOT.glob(f"{folder}/*.md"))
]
RUN = "observations", "audit", "readable", "from-miku", "publishing", "release", "review"
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES if page.parent.name == "docs")


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL
    )


@pytest.fixture
def shell(tmp_path, monkeypatch):
    if not shutil.which("bash"):
        pytest.skip("needs bash")
    (tmp_path / "examples").mkdir()
    shutil.copy(EXAMPLE, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    command = ["bash", "-e", "-o", "pipefail", "-c"]
    return lambda script: subprocess.check_output([*command, script], encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/{name}.md" for name in RUN)],
)
def test_the_commands_run(shell, page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    assert shell("\n".join(line for line in lines if line.startswith("docx2md")))


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_runs(shell, page, capsys):
    exec("\n".join(blocks(page, "python")), {})
    assert "Arrival" in capsys.readouterr().out


def test_the_git_recipe(shell):
    Path("a.docx").write_bytes(docx(p("old")))
    shell(f"git init -q\n{blocks('docs/recipes.md', 'sh')[0]}\ngit add .")
    Path("a.docx").write_bytes(docx(p("newer")))
    assert shell("git diff --no-color").endswith("-old\n+newer\n")
    assert "[-old-]{+newer+}" in shell(blocks("docs/recipes.md", "bash")[0])


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
def test_the_jq_recipes(shell):
    assert shell(blocks("docs/recipes.md", "sh")[1]).splitlines() == [
        *("1 Arrival", "2 Dues", "2.1 Berths", "2.2 Depth"),
        *("https://example.org/tides", "examples/harbour.docx"),
    ]


def test_the_langchain_recipe(shell):
    exec(blocks("docs/recipes.md", "python")[0], names := {})
    assert "Quay: East" in names["documents"][1].page_content


def test_the_recipe_for_a_cache_embeds_nothing_twice(shell):
    for expected in (True, False):
        exec(blocks("docs/recipes.md", "python")[1], names := {})
        assert bool(names["new"]) is expected and names["vectors"]


def test_the_markitdown_recipe(shell):
    pytest.importorskip("markitdown")
    assert "## 2.1 Berths" in shell(blocks("docs/recipes.md", "sh")[2])


def test_markitdown_is_not_left_to_try_another_converter_unsaid():
    markitdown = pytest.importorskip("markitdown")
    converter = markitdown.MarkItDown(enable_plugins=True)
    with (
        pytest.warns(RuntimeWarning, match="docx2md declined"),
        suppress(markitdown.MarkItDownException),
    ):
        converter.convert_stream(
            io.BytesIO(docx("<w:p>")), stream_info=markitdown.StreamInfo(extension=".docx")
        )


def commands():
    for name in COMMANDS:
        command = typer.main.get_command(importlib.import_module(f"docx2md.cli.{name}").app)
        inner = getattr(command, "commands", {})
        yield from ((f"{name} {sub}", inner[sub]) for sub in inner) if inner else [(name, command)]


@pytest.mark.parametrize(
    ("name", "command"), list(commands()), ids=[name for name, _ in commands()]
)
def test_each_command_and_flag_has_help_and_is_in_the_manual(name, command):
    assert command.help
    assert f"`{name}" in MANUAL
    for parameter in command.params:
        flags = [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag[0] == "-"]
        assert parameter.help or not flags
        assert [flag for flag in flags if not re.search(rf"[`\[ ]{flag}[` \]]", MANUAL)] == []


def test_each_selector_finding_and_public_name_is_in_the_manual():
    names = [*SELECTORS, *KINDS, *(name for name in docx2md.__all__ if name != "__version__")]
    assert [name for name in names if not re.search(rf"[`.\[]{name}\b", MANUAL)] == []
    assert all(getattr(docx2md, name) for name in docx2md.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(
        r"```.*?```|``.*?``|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL
    )
    for path, fragment in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if fragment:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert fragment in [
                re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
            ]


def test_the_example_is_what_its_script_builds():
    members = runpy.run_path(str(ROOT / "examples/build_example.py"))["build"]()
    with zipfile.ZipFile(EXAMPLE) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            name: data if isinstance(data, bytes) else data.encode()
            for name, data in members.items()
        }
