"""`docx2md completion`."""

import importlib
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from docx2md.cli import COMMANDS, console, helping, options
from docx2md.observe.selectors import SELECTORS

# Each gives us the words before the cursor, and offers files if nothing that we answer fits.
_BASH = """\
_docx2md() {
    local words=$(docx2md completion words -- "${COMP_WORDS[@]:1:COMP_CWORD-1}")
    COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))
    [[ ${COMP_WORDS[COMP_CWORD]} == -* ]] || COMPREPLY=($(compgen -W "${COMPREPLY[*]}" -X '-*'))
}
complete -o default -F _docx2md docx2md
"""
_SCRIPTS = {
    "bash": _BASH,
    "zsh": "autoload -U +X bashcompinit && bashcompinit\n" + _BASH,
    "powershell": """\
Register-ArgumentCompleter -Native -CommandName docx2md -ScriptBlock {
    param($word, $command, $cursor)
    $before = $command.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" }
    docx2md completion words '--' $before |
        Where-Object { $_.StartsWith($word) -and ($word -or -not $_.StartsWith('-')) }
}
""",
}

app = options.new_app()


@app.command()
def completion(
    shell: Annotated[str, typer.Argument(metavar="|".join(_SCRIPTS))],
    words: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
) -> None:
    """Print a script that completes commands, flags and their values.

    In ~/.bashrc or ~/.zshrc: eval "$(docx2md completion bash)". In PowerShell's profile:
    docx2md completion powershell | Out-String | Invoke-Expression
    """
    if shell == "words":
        console.write("".join(f"{word}\n" for word in _after(words or [])))
    else:
        console.write(_SCRIPTS[options.choice("the shell", shell, _SCRIPTS)])


def _after(words: list[str]) -> Iterable[str]:
    if not words:
        return COMMANDS
    name, rest = (words[0], words[1:]) if words[0] in COMMANDS else ("convert", words)
    command: Any = typer.main.get_command(importlib.import_module(f"docx2md.cli.{name}").app)
    inner = getattr(command, "commands", None)
    if inner and not (command := inner.get("".join(rest[:1]))):
        return list(inner)
    flags = [each for each in command.params if each.param_type_name == "option"]
    if valued := next((f for f in flags if rest and rest[-1] in f.opts and not f.is_flag), None):
        return helping.choices(valued)
    selectors = SELECTORS if name == "observe" and len(rest) == 1 else ()
    return [*selectors, *(flag for each in flags for flag in (*each.opts, *each.secondary_opts))]
