"""Put one part of git-hypo where another program looks for it. It is safe to repeat, and `--remove` undoes it.

claude, codex, cursor:: Add `git hypo hook` to the client's settings in this project, beside all that is there.
  Codex runs a hook only after you trust it with /hooks.
pre-push:: Write a git hook that scans each pushed commit from `--base`. An existing hook is never replaced: the
  command exits 3, and prints the line to add to it.
skill:: Copy the skill to .claude/skills and .agents/skills, which the three clients read. A copy that you have
  edited stays, unless you give `--force`.
man:: Copy the man pages beside the folder of this command, or to ~/.local/share/man. uv tool needs this.
completion:: Copy the bash and zsh scripts to ~/.local/share. No profile is edited.

With a hook or the skill comes `alias.hypo` in git's config, which git uses only where PATH lacks git-hypo, as in a
login shell. It goes with the last of them.

Examples:
    git hypo install claude --dry-run
    git hypo install codex --user
    git hypo install pre-push --base origin/main
    git hypo install completion --shell zsh
"""

import os
import sys
from argparse import Namespace

import hypo
from hypo.parser import Parser
from hypo.session import Session
from hypo.verbs import VERBS
from libhypo.errors import Failed, UsageError
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.integrations.hooks.clients import CLIENTS
from libhypo.integrations.install.alias import plan_alias
from libhypo.integrations.install.completion import SHELLS, plan_completion
from libhypo.integrations.install.doctor import calling_files, missing_requirements
from libhypo.integrations.install.man import man_prefix, plan_man
from libhypo.integrations.install.plan import Edit, InstallPlan, apply, refuse_escaping_symlinks
from libhypo.integrations.install.pre_push import plan_pre_push
from libhypo.integrations.install.settings import plan_hooks
from libhypo.integrations.install.skill import plan_skill, skill_folders
from libhypo.views.document import Listing

# part: the options that it takes
_PARTS = {
    "claude": ("user", "local"),
    "codex": ("user",),
    "cursor": ("user",),
    "pre-push": ("base", "acceptance_only"),
    "skill": ("user", "client", "force"),
    "man": ("user", "prefix"),
    "completion": ("user", "prefix", "shell"),
}
_DONE = {"create": "created", "update": "updated", "remove": "removed"}


def configure(parser: Parser) -> None:
    parser.add_argument("part", type=str.lower, choices=_PARTS, help="what to install")
    parser.add_argument("-n", "--dry-run", action="store_true", help="show what would change, and change nothing")
    parser.add_argument("--remove", action="store_true", help="take away what this command installed")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--user", "--global", action="store_true", help="in your home, for all your projects")
    where.add_argument("--local", action="store_true", help="claude: in settings.local.json, which is not shared")
    where.add_argument("--prefix", type=os.path.abspath, metavar="FOLDER", help="man, completion: in FOLDER/share")
    parser.add_argument("--base", metavar="REF", help="pre-push: what to compare each push with; required")
    parser.add_argument("--acceptance-only", action="store_true", help="pre-push: read no code; needs no extra")
    parser.add_argument("--client", type=str.lower, choices=CLIENTS, help="skill: for this client alone")
    parser.add_argument("--force", action="store_true", help="skill: also replace or remove edited files")
    parser.add_argument("--shell", type=str.lower, choices=SHELLS, help="completion: for this shell alone")


def _check_options(args: Namespace) -> None:
    for name in sorted({name for names in _PARTS.values() for name in names} - set(_PARTS[args.part])):
        if getattr(args, name):
            flag = "--" + name.replace("_", "-")
            raise UsageError("usage", f"{flag} does not go with {args.part}", "git hypo install -h lists the options")
    if args.part == "pre-push" and not (args.base or args.remove):
        hint = "as in: git hypo install pre-push --base origin/main"
        raise UsageError("usage", "--base REF is required: a base is never guessed", hint)


def _project(args: Namespace) -> Checkout:
    try:
        return open_checkout(".")
    except Failed as error:
        if error.code not in ("no-repository", "no-worktree") or "user" not in _PARTS[args.part]:
            raise
        hint = "change to a repository's working tree, or install for all your projects: --user"
        raise Failed(error.code, error.message, hint) from None


def _plan(args: Namespace, checkout: Checkout | None) -> InstallPlan:
    if args.part == "man":
        prefix = args.prefix or (os.path.expanduser("~/.local") if args.user else man_prefix(sys.argv[0]))
        return plan_man(prefix, args.remove)
    if args.part == "completion":
        commands = {f"git-hypo-{verb}": summary for verb, summary in VERBS.items()}
        commands |= dict.fromkeys(("git-change-scope", "change-scope"), "report what changed since a base")
        shells = [args.shell] if args.shell else list(SHELLS)
        return plan_completion(shells, os.path.join(hypo.__path__[0], "shell"), commands, args.prefix, args.remove)
    if checkout and args.part == "pre-push":
        flags = ["--acceptance-only"] if args.acceptance_only else []
        return plan_pre_push(checkout, args.base, flags, args.remove)
    root = checkout.root if checkout else None
    if args.part == "skill":
        plan = plan_skill(skill_folders(root, args.client), root or os.path.expanduser("~"), args.remove, args.force)
    else:
        plan = plan_hooks(CLIENTS[args.part], root, args.local, args.remove)
    if checkout:
        refuse_escaping_symlinks(checkout, plan)
    return plan


def _difference(edit: Edit) -> Listing:
    from difflib import unified_diff

    old, new = (os.fsdecode(content or b"").splitlines() for content in (edit.old, edit.new))
    return Listing("\n".join(list(unified_diff(old, new, lineterm=""))[2:]), "diff")


def run(args: Namespace, session: Session) -> None:
    _check_options(args)
    is_hook = args.part in (*CLIENTS, "pre-push")
    calls_us = is_hook or args.part == "skill"
    checkout = _project(args) if calls_us and not args.user else None
    plan = _plan(args, checkout)
    edits, notes, alias = plan.pending, list(plan.notes), None
    if calls_us and not (args.remove and calling_files(checkout) - {edit.path for edit in edits}):
        alias = plan_alias(checkout, not args.remove)
    if not args.dry_run:
        apply(plan)
    if alias and not args.dry_run:
        try:
            alias.apply()
        except Failed as error:  # the rest works wherever PATH has git-hypo
            notes, alias = [*notes, f"cannot {alias.action} {alias}: {error.message}"], None
    if is_hook and not args.remove:
        notes += missing_requirements(checkout, not args.acceptance_only)
    files = [{"path": edit.path, "action": edit.action} for edit in plan.edits]
    session.data = {"part": args.part, "dryRun": args.dry_run, "changed": bool(edits or alias)}
    session.data |= {"files": files, "alias": alias.action if alias else "keep", "notes": notes}
    groups: dict[tuple[str, str], list[str]] = {}
    for edit in edits:
        groups.setdefault((edit.action, os.path.dirname(edit.path)), []).append(edit.path)
    if alias:
        groups[alias.action, ""] = [str(alias)]
    for (action, folder), paths in groups.items():
        for what in paths if len(paths) < 4 else [f"{len(paths)} files in {folder}"]:
            session.say(f"would {action} {what}" if args.dry_run else f"{_DONE[action]} {what}")
    if args.dry_run and is_hook:
        session.show(*map(_difference, edits))
    if not groups and args.remove:
        session.say("nothing to remove")
    elif not groups:
        session.say(f"already installed: {plan.edits[0].path}" if plan.edits else "nothing to install")
    for note in notes:
        session.say(f"note: {note}")
