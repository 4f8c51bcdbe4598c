"""Run what a strategy asks for, in the worktree or in scratch checkouts. It knows no topic, and records nothing."""

from __future__ import annotations

import os
import re
import signal
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from itertools import count
from typing import TYPE_CHECKING, TypeVar

from libhypo.disk.paths import confined_folder
from libhypo.errors import Failed, Negative
from libhypo.git.objects import temporary_folder
from libhypo.git.runner import unhooked_environment
from libhypo.runs.capture import Capture
from libhypo.runs.environment import anchored, run_environment, with_shim
from libhypo.runs.failures import is_sandboxed
from libhypo.runs.interrupts import held_interrupts
from libhypo.runs.outcome import Judge, RunOutcome, judge, metric_value
from libhypo.runs.own_code import misleading_install
from libhypo.runs.pipelines import arguments, ends_in_idle_make, status_owner
from libhypo.runs.process import execute
from libhypo.runs.redact import MissingSecret, Redactor
from libhypo.runs.reporting import Reporting
from libhypo.runs.slot import LAYER
from libhypo.runs.strategy import Sample, Strategy, Variant
from libhypo.runs.virtualenv import with_own_virtualenv
from libhypo.runs.workspace import WorkspacePool

if TYPE_CHECKING:
    from concurrent.futures import Future

Result = TypeVar("Result")
DEFAULT_TIMEOUT = 1800.0


class _SetUpFailed(Exception):
    """Keeps the pool from taking a scratch checkout for ready."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample


class Runner:
    """`checkouts` are the roots of the repository's worktrees. `env` and `setup` are in their recorded form.

    `is_users` says that the pool's own checkout is the user's, whose environment needs no stand-in.
    """

    def __init__(
        self,
        pool: WorkspacePool,
        redactor: Redactor,
        checkouts: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        jobs: int = 1,
        setup: str = "",
        is_users: bool = False,
    ) -> None:
        self._setup, self._is_users = setup, is_users
        self._failed_setup: Sample | None = None  # in the worktree
        self.pool, self.jobs, self.started = pool, jobs, 0
        self._root, self._checkouts = pool.store.root, checkouts or [pool.store.root]
        self._redactor, self._env, self._timeout = redactor, env or {}, timeout

    def run(
        self, strategy: Strategy[Result], by: Judge | None = None, on_sample: Callable[[Sample], object] = id
    ) -> Result:
        """Run a strategy to its answer. No process outlives the call."""
        by, numbers = by or Judge(), count(1)

        def tell(sample: Sample) -> Result | None:
            strategy.tell(sample)
            on_sample(sample)
            return strategy.result()

        result = strategy.result()
        if self.jobs == 1:
            while result is None:
                (variant,) = strategy.ask(1)
                result = tell(self._sample(variant, next(numbers), by, lambda: False))
            return result

        from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

        asked: deque[Future[Sample]] = deque()
        is_over = False

        def is_cancelled() -> bool:
            return is_over or bool(interrupts)

        with held_interrupts() as interrupts, ThreadPoolExecutor(self.jobs) as threads:
            try:
                while result is None:
                    is_ready = bool(asked) and asked[0].done()
                    if interrupts:  # after that look, so that a run which the interrupt stopped is never told
                        raise interrupts[0]
                    if is_ready:
                        result = tell(asked.popleft().result())
                        continue
                    free = self.jobs - sum(not future.done() for future in asked)
                    for variant in strategy.ask(free) if free else ():
                        asked.append(threads.submit(self._sample, variant, next(numbers), by, is_cancelled))
                    wait({asked[0], *(future for future in asked if not future.done())}, return_when=FIRST_COMPLETED)
            finally:
                is_over = True
        return result

    def set_up(self, root: str, is_cancelled: Callable[[], bool] = lambda: False) -> Sample | None:
        """Run the set-up command in a checkout. If it fails, return its run: every run there is then broken by it."""
        failure = None
        if self._setup:
            variant, capture = Variant({"command": self._setup}), Capture({})
            ended = execute(*self.command(variant, root), max(self._timeout, DEFAULT_TIMEOUT), capture, is_cancelled)
            if ended.exit != 0:
                result = RunOutcome("broken", "setup-command")
                failure = Sample(variant, result, 0, ended.ms, ended.exit, None, capture, root=root)
        if root == self._root:
            self._failed_setup = failure
        return failure

    def _sample(self, variant: Variant, number: int, by: Judge, is_cancelled: Callable[[], bool]) -> Sample:
        def set_up(root: str) -> None:
            if failure := self.set_up(root, is_cancelled):
                raise _SetUpFailed(failure)

        check = variant.check
        seed = int.from_bytes(os.urandom(4)) >> 1 if variant.seed is None else variant.seed
        with ExitStack() as stack:
            root, failure = self._root, None if variant.source else self._failed_setup
            try:
                if variant.source:
                    root = stack.enter_context(
                        self.pool.checkout(variant.source, variant.keep_builds, set_up, variant.mirrored)
                    )
            except _SetUpFailed as error:
                failure = error.sample
            self._redactor.scratch_roots.add(failure.root if failure else root)
            if failure:
                return failure._replace(variant=variant, seed=seed)
            argv, cwd, environment = self.command(variant, root)
            environment |= {"HYPO_RUN": str(variant.number or number), "HYPO_SEED": str(seed)}
            expect = self._restored(check.get("expect", ""), root)
            metric = self._restored(check["metric"]["pattern"], root) if "metric" in check else ""
            capture = Capture(_compiled(expect=expect, metric=metric))
            owner = status_owner(argv, cwd)
            with temporary_folder() as folder:
                reporting = Reporting(folder, argv, cwd, root, owner in ("check", "negated"))
                environment = reporting.environment(environment, may_retry=by.is_suite)
                timeout = float(check.get("timeout") or self._timeout)
                self.started += 1
                ended = execute(argv, cwd, environment, timeout, capture, is_cancelled)
                files = reporting.files()
        if ended.exit == 128 + signal.SIGPIPE and re.search(r"\|\s*head\b", argv[-1]):  # head had read enough
            ended, owner = ended._replace(exit=0), "script"
        context = by.context._replace(root=root, is_sandboxed=is_sandboxed(environment))
        by = by._replace(expect=expect, redact=self._redactor.output, owner=owner, context=context)
        result, value = judge(ended, by, files), None
        if result.outcome == "green" and owner == "make" and not capture.size and ends_in_idle_make(argv, cwd):
            result = RunOutcome("broken", "no-tests", remark="make had nothing to do: declare its target .PHONY")
        if "metric" in check and result.outcome != "broken":
            value = metric_value(capture.found.get("metric", "")) if result.outcome == "green" else None
            result = RunOutcome("broken", "no-metric") if value is None else result
        return Sample(variant, result, seed, ended.ms, ended.exit, value, capture, root)

    def _restored(self, text: str, root: str) -> str:
        try:
            return self._redactor.restore(text, root)
        except MissingSecret as missing:
            raise Failed(
                "missing-secret",
                f"this run needs the secret that is recorded only as [redacted:{missing.args[0]}]",
                f"export {missing.args[0]}=…, and run the command again",
            ) from None

    def command(self, variant: Variant, root: str) -> tuple[list[str], str, dict[str, str]]:
        """Return the arguments, the folder and the environment with which a variant runs in the checkout `root`."""
        argv = [self._restored(word, root) for word in arguments(variant.check["command"])]
        cwd = confined_folder(root, variant.check.get("cwd", ""))
        argv = argv if root == self._root else anchored(argv, self._root, variant.check.get("cwd", ""))
        inherited = unhooked_environment()
        for name, value in {**self._env, **variant.env}.items():
            if value is None:
                inherited.pop(name, None)
            else:
                inherited[name] = self._restored(value, root)
        others = [checkout for checkout in self._checkouts if checkout != root]
        environment = run_environment(inherited, root, others) | {"PWD": cwd}
        is_ours = root != self._root or not self._is_users
        if is_ours and os.path.isabs(environment.get("UV_PROJECT_ENVIRONMENT", "")):
            del environment["UV_PROJECT_ENVIRONMENT"]  # uv would point the user's environment at this checkout
        if is_ours and self._setup:
            layer = self.pool.store.private.writable("venv") if root == self._root else root + LAYER
            environment = with_own_virtualenv(environment, root, others, layer)
        if root != self._root:
            environment.pop("CARGO_TARGET_DIR", None)  # what is built from other code must not pass for the worktree's
        if install := misleading_install(argv, cwd, environment, [root, *others]):
            raise Negative(
                "wrong-code",
                f"this command would run another checkout's code: {install} leads there, "
                "and Python is told to ignore its environment",
                "leave out -I, -E or env -i, in the command and in its scripts, and run it again\n"
                "or give each checkout an install of its own: git hypo set --setup 'pip install -e .' -m WHY",
            )
        return with_shim(argv), cwd, environment


def _compiled(**patterns: str) -> dict[str, re.Pattern[str]]:
    try:
        return {name: re.compile(text, re.MULTILINE) for name, text in patterns.items() if text}
    except re.error as error:
        raise Failed(
            "bad-pattern",
            f"a recorded pattern is not a regular expression: {error}",
            "record another: git hypo set --expect PATTERN -m WHY",
        ) from None
