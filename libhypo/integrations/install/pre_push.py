"""Write the pre-push hook. A hook that is not word for word ours is never touched."""

import os
import re
import shlex
from collections.abc import Sequence

from libhypo.errors import Refused, UsageError
from libhypo.git.checkout import Checkout
from libhypo.git.revisions import resolve
from libhypo.integrations.install.plan import Edit, InstallPlan, read_if_exists
from libhypo.integrations.install.settings import HOOK_CALL

_HEAD = "#!/bin/sh\n# Written by git hypo install pre-push, whose --remove takes it away.\nexec "
_CALL = "git hypo hook --pre-push"
_OURS = re.compile(re.escape(f"{_HEAD}{_CALL} --base ") + r"""(?:[\w@%+=:,./-]|'[^']*'|"'")+(?: --[a-z-]+)*\n""")


def hook_path(checkout: Checkout) -> str:
    """Return the script that git runs; under husky, the one that its generated script runs."""
    folder = os.path.normpath(checkout.path(checkout.git.text("rev-parse", "--git-path", "hooks")))
    return os.path.join(folder.removesuffix("/_") if folder.endswith("/.husky/_") else folder, "pre-push")


def calls_git_hypo(script: str) -> bool:
    """Return whether a script calls `git hypo hook` outside a comment."""
    return any(HOOK_CALL.search(line) and not line.lstrip().startswith("#") for line in script.splitlines())


def _require_private_folder(checkout: Checkout, path: str) -> None:
    scope = (checkout.git.ask("config", "--show-scope", "core.hooksPath") or "").partition("\t")[0]
    if scope in ("global", "system") and not path.startswith((checkout.root + "/", checkout.common_dir + "/")):
        raise Refused(
            "shared-hooks",
            f"core.hooksPath makes all your repositories share {os.path.dirname(path)}, and a base suits only one",
            "give this repository its own hooks first: git config core.hooksPath .git/hooks",
        )


def _check_base(checkout: Checkout, base: str) -> list[str]:
    """Refuse a mistyped base, and return a note for one that may come to exist."""
    try:
        resolve(checkout, base)
    except UsageError:
        remote, slash, _ = base.partition("/")
        is_remote = slash and remote in ("origin", *checkout.exact.text("remote").split("\n"))
        is_unfetched = is_remote and not checkout.exact("for-each-ref", "--count=1", f"refs/remotes/{remote}/")
        if not base.isprintable() or not (is_unfetched or base.lower() in ("@{u}", "@{upstream}", "@{push}")):
            raise
        return [f"{base} names no commit yet; until it does, the hook refuses every push"]
    return []


def _how_to_add(script: str, call: str) -> str:
    if "lefthook" in script:
        return f"in lefthook.yml, add a pre-push command with use_stdin: true, which runs: {call}"
    if "pre-commit" in script and "hook-impl" in script:
        return f"the pre-commit framework also runs an executable pre-push.legacy beside it; let that run: {call}"
    return f"add this line to it, and see that it gets the hook's stdin:\n{call} || exit"


def plan_pre_push(checkout: Checkout, base: str, flags: Sequence[str], remove: bool) -> InstallPlan:
    """Plan to install or remove the hook, and refuse to replace someone else's."""
    path = hook_path(checkout)
    old = read_if_exists(path)
    script = os.fsdecode(old or b"").replace("\r\n", "\n")
    is_foreign = os.path.islink(path) or (old is not None and not _OURS.fullmatch(script))
    if remove:
        kept = f"{path} is not the hook that this command wrote, so it stays"
        return InstallPlan([], [kept]) if is_foreign else InstallPlan([Edit(path, old, None)], [])
    notes = _check_base(checkout, base)
    call = f"{_CALL} {shlex.join(['--base', base, *flags])}"
    if not is_foreign:
        _require_private_folder(checkout, path)
        return InstallPlan([Edit(path, old, os.fsencode(f"{_HEAD}{call}\n"), is_executable=True)], notes)
    if calls_git_hypo(script) and re.search(re.escape(call) + r"(?!\S)", script):
        return InstallPlan([Edit(path, old, old)], notes)
    raise Refused("foreign-hook", f"{path} is someone's own hook, and is left as it is", _how_to_add(script, call))
