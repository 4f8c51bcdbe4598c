"""Put the completion scripts where bash and zsh look. Both load by command name, so each name gets a small file."""

import os
import shlex
from collections.abc import Iterator, Mapping

from libhypo.integrations.install.plan import Edit, InstallPlan, read_if_exists

SHELLS = ("bash", "zsh")
_SCRIPTS = {"bash": "git-hypo.bash", "zsh": "_git-hypo"}


def completion_path(shell: str, prefix: str | None = None) -> str:
    """Return where a shell's completion script goes."""
    data = f"{prefix}/share" if prefix else os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    if shell == "zsh":
        return f"{data}/zsh/site-functions/_git-hypo"
    own = "" if prefix else os.environ.get("BASH_COMPLETION_USER_DIR", "").partition(":")[0]
    return f"{own or data + '/bash-completion'}/completions/git-hypo"


def _stub_files(shell: str, commands: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for command, summary in commands.items():
        if shell == "bash":
            yield command, '. "${BASH_SOURCE[0]%/*}/git-hypo"\n'
        else:
            yield f"_{command}", f"#compdef {command}\n#description {summary}\n_git-hypo {command}\n"
    if shell == "zsh":  # the wrapper that comes with git calls functions of bash's names
        for command in ("git-hypo", *commands):
            if command.startswith("git-"):
                yield f"_{command.replace('-', '_')}", f"#autoload\n_git-hypo {command} ksh\n"


def plan_completion(
    shells: list[str], scripts: str, commands: Mapping[str, str], prefix: str | None, remove: bool
) -> InstallPlan:
    """Plan to install or remove the completion scripts, which lie in the folder `scripts`.

    `commands` are the executables besides git-hypo, with their summaries.
    """
    plan = InstallPlan([], [])
    for shell in shells:
        path = completion_path(shell, prefix)
        folder = os.path.dirname(path)
        wanted = {path: read_if_exists(os.path.join(scripts, _SCRIPTS[shell]))}
        wanted |= {os.path.join(folder, name): text.encode() for name, text in _stub_files(shell, commands)}
        for file, content in wanted.items():
            old = read_if_exists(file)
            if os.path.islink(file) or (old is not None and b"git-hypo" not in old):
                plan.notes.append(f"{file} is someone else's, so it stays")
            else:
                plan.edits.append(Edit(file, old, None if remove else content))
        if not remove:
            plan.notes.append(
                f"zsh: put this before compinit in ~/.zshrc: fpath=({shlex.quote(folder)} $fpath)"
                if shell == "zsh"
                else f"bash: a new shell finds it through bash-completion; without that: source {shlex.quote(path)}"
            )
    return plan
