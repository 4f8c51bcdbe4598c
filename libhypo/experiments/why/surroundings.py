"""Ask whether the cause lies around the code: in ignored files, in the tests before it, or in the environment."""

import os
import re
import shlex
from collections.abc import Sequence

from libhypo.errors import UsageError, first_few
from libhypo.experiments.ignored import IgnoredFiles, ignored_in
from libhypo.experiments.lab import Version
from libhypo.experiments.polluters import Polluters, ordered
from libhypo.experiments.variables import Variables, environment_of
from libhypo.experiments.why.examiner import Examiner, Excluded, Finding, Reply, Unsettled
from libhypo.runs.results import whole
from libhypo.source.builds import build_command
from libhypo.source.model import Source
from libhypo.views.runs import command_text

# Only these are ever taken away. Any other variable may choose a target, such as a database.
_SUSPECTS = (
    r"LANG|LANGUAGE|LC_[A-Z]+|TZ"
    r"|TERM|COLORTERM|TERM_PROGRAM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR|CLICOLOR_FORCE|PY_COLORS"
    r"|CI|CONTINUOUS_INTEGRATION|GITHUB_ACTIONS|GITLAB_CI|BUILDKITE|CIRCLECI|TRAVIS|TF_BUILD"
    r"|PYTHON(?:OPTIMIZE|WARNINGS|UTF8|IOENCODING|HASHSEED|DEVMODE|UNBUFFERED|COERCECLOCALE|SAFEPATH|INTMAXSTRDIGITS"
    r"|WARNDEFAULTENCODING|BREAKPOINT|MALLOC|ASYNCIODEBUG|FAULTHANDLER|TRACEMALLOC|VERBOSE|_COLORS|_GIL)"
    r"|NODE_(?:OPTIONS|NO_WARNINGS|PENDING_DEPRECATION|DISABLE_COLORS)|RUBYOPT|PERL5OPT|PERL_UNICODE|PERL_HASH_SEED"
    r"|GODEBUG|GOMAXPROCS|GOGC|GOTRACEBACK|RUST_BACKTRACE|RUST_TEST_THREADS|POSIXLY_CORRECT|CDPATH"
)
_VERSION_STAMP = r"(?i)(?:^|/)[^/]*version[^/]*$|\.egg-info$"


def plain_environment(here: dict[str, str], is_utc: bool) -> dict[str, str]:
    """Return the variables without the usual suspects. A locale with no UTF-8 is one, as is the machine's time zone."""
    plain = {name: value for name, value in here.items() if not re.fullmatch(_SUSPECTS, name)}
    name = next((name for name in ("LC_ALL", "LC_CTYPE", "LANG") if here.get(name)), "LANG")
    if here.get(name, "C") in ("", "C", "POSIX"):
        plain[name] = "C.UTF-8"
    return plain if is_utc else plain | {"TZ": "UTC"}


class Surroundings:
    """`code` is the source of the user's checkout."""

    def __init__(self, examiner: Examiner, code: Source) -> None:
        self._examiner, self._lab, self._code = examiner, examiner.lab, code
        self.blind_spot: Unsettled | None = None  # why other code that fails too may fail for the same stale reason

    def ignored_files(self) -> Reply:
        """Besides the reply, make a scratch checkout the bad version, if one fails as the user's checkout does."""
        examiner, bench, clean = self._examiner, self._lab.bench, Version("a clean checkout", self._code)
        examiner.ask("does it fail in a clean checkout?")
        copied, left_out = ignored_in(bench)
        isolator = IgnoredFiles(self._lab, self._code, copied)
        fails = examiner.fails(isolator.version([]) if copied and not bench.framing.get("copy") else clean)
        if fails:
            examiner.bad = clean
            return self._not_ignored(clean)
        broken = self._lab.last_broken
        if not copied or not examiner.fails(isolator.version(copied)):
            if fails is None:
                hint = "" if bench.framing.get("setup") else self._setup_hint(left_out)
                return Unsettled(f"in a clean checkout it is broken ({broken})", hint)
            if not examiner.confirm("this checkout", examiner.bad, clean):
                return examiner.doubt("it passed in a clean checkout, but that did not hold up in a trial")
            rest = f"{first_few(left_out)}, too much to copy" if left_out else "its path, its refs or a submodule"
            return Unsettled(f"it passes in a copy of this checkout, so the cause may be {rest}")
        examiner.ask("which of the ignored paths?")
        if (found := isolator.search()).result != "found":
            return examiner.doubt(found.summary)
        needed = [path for path in isolator.chosen if path in isolator.supports]
        if len(needed) < len(isolator.chosen):
            return examiner.confirmed("ignored-files", isolator, found._replace(decisive=None), needed)
        bench.pool.copy_too(needed)
        examiner.bad = clean
        if made := [path for path in needed if not re.search(_VERSION_STAMP, path)]:
            reason = f"it cannot run without {first_few(made)}, which was copied and not built anew"
            self.blind_spot = Unsettled(reason, self._setup_hint(made))
        return self.blind_spot or self._not_ignored(clean, needed)

    def _not_ignored(self, clean: Version, needed: Sequence[str] = ()) -> Reply:
        """Reply for a failure that a clean checkout shows, though that has some ignored paths too."""
        given = [*needed, *self._lab.bench.pool.shared]
        if ".env" in given and not self._code.entries(self._lab.bench.store.reader, [".env"])[".env"]:
            reason = "it fails with no ignored file but .env, which stays since it may choose a database"
            return Unsettled(reason, "if the command is safe without .env, move that aside and run it again")
        return Excluded(
            "it fails in a clean checkout too" + f", which has your {first_few(given, 3)}" * bool(given), clean
        )

    def _setup_hint(self, paths: list[str]) -> str:
        commands = filter(None, (build_command(self._lab.bench.store.root, path) for path in paths))
        return f"say how a checkout is built: --setup {shlex.quote(next(commands, 'COMMAND'))}"

    def test_order(self, victim: str, tests: int) -> Reply:
        """`victim` is the id of a pytest test that fails, if there is one. So many `tests` ran with it."""
        examiner, chased = self._examiner, self._lab.chased
        if not victim:
            hint = "for another runner: git hypo isolate lines FILE -- COMMAND"
            return Unsettled("only pytest's tests are reordered", hint if tests > 1 else "")
        examiner.ask(f"does {victim} fail alone?")
        alone = ordered(examiner.bad._replace(label="alone"), victim=victim, tests=[victim])
        chased.victim = whole(victim)
        try:
            if fails := examiner.fails(alone):
                return Excluded(f"{victim} fails alone", alone)
            if fails is None:
                return Unsettled(f"{victim} is broken alone ({self._lab.last_broken})")
            if not (isolator := Polluters(self._lab, examiner.bad, victim)).learn_order():
                return examiner.doubt(f"{victim} passes when the tests run in one process")
            reply = examiner.isolate("test-order", isolator)
        except UsageError as error:
            return Unsettled(error.message)
        finally:
            chased.victim = ""
        return reply._replace(remark=f"{victim} passes alone") if isinstance(reply, Finding) else reply

    def environment(self) -> Reply:
        examiner, here = self._examiner, environment_of(self._lab)
        plain = plain_environment(here, _is_utc())
        isolator = Variables(self._lab, examiner.bad.source, plain, withholds=False)
        names = first_few([name for name in isolator.items if name in here], 4)
        examiner.ask(f"does it fail without {names or 'the usual settings'}?")
        if fails := examiner.fails((without := isolator.version([]))._replace(is_good_end=True)):
            if own := re.search(rf"(?<![\w-])({_SUSPECTS})=", command_text(self._lab.check["command"])):
                return Unsettled(f"the command sets {own[1]} itself", f"to have that tried: --env {own[1]}=VALUE")
            return Excluded(f"it fails {f'without {names}' if names else 'with a plain locale'} too", without)
        if fails is None:
            return Unsettled(f"without {names} it is broken ({self._lab.last_broken})")
        return examiner.isolate("environment", isolator)


def _is_utc() -> bool:
    """Whether the machine's own time zone, which holds where TZ is not set, is UTC."""
    zone = os.path.realpath("/etc/localtime")
    return not os.path.exists(zone) or os.path.basename(zone) in ("UTC", "Universal", "Zulu", "UCT", "GMT")
