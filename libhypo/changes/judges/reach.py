"""Follow the checks' commands to the scripts, tasks and files that they lead to, on both sides of a change."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from libhypo.changes.judges.commands import Reading, Task
from libhypo.changes.judges.outline import BOM, language_of
from libhypo.changes.judges.tasks import Makefile, package_of
from libhypo.changes.judges.versions import Versions
from libhypo.protocol.events import Check
from libhypo.topic.project import Project

_STEP_LIMIT = 200
_NAME_LIMIT = 2000  # of paths that are tried for one kind of use in one script
_TASK_FILES = {"make": ("GNUmakefile", "makefile", "Makefile"), "just": ("justfile", "Justfile", ".justfile")}
_IMPORT_ROOTS = ("src", "lib", "include")


class Step:
    """A check's command, a task, or a file of code. `name` is that of a script in a package.json."""

    def __init__(self, reach: "Reach", cwd: str, path: str = "", name: str = "", is_file: bool = False) -> None:
        self.reach, self.cwd, self.path, self.name, self.is_file = reach, cwd, path, name, is_file
        self.reading, self.text = Reading(), ""
        self.tasks: list[Step] = []

    def read(self, text: str | Sequence[str], language: str = "shell") -> "Step":
        self.text += (text if isinstance(text, str) else " ".join(text)) + "\n"
        if isinstance(text, str) and language not in ("shell", ""):
            self.reading.read_code(text.removeprefix(BOM))
        else:
            self.reading.read_shell(text.removeprefix(BOM) if isinstance(text, str) else text)
        return self

    def paths(self, names: Iterable[str], more_roots: Sequence[str] = ()) -> set[str]:
        """Return the paths that these names may mean. A pattern means the changed files that it matches."""
        project = self.reach.project
        found: set[str] = set()
        folders = [self.cwd, *([os.path.dirname(self.path), ""] if self.path else [])]
        for name in sorted(names):
            if "[redacted" in name or re.search(r"[\0\n]", name) or len(name) > 400 or len(found) > _NAME_LIMIT:
                continue
            name = project.redactor.restore(name, project.root) if "[" in name else name
            name = re.sub(rf"^.*(?={re.escape(project.root)}/)", "", name)
            known = re.sub(r"^.*\$[^/]*/", "", name)  # a variable is most likely one of these folders
            roots = [os.path.join(folder, root) for folder in folders for root in ("", *more_roots)]
            for folder in roots if known == name else (*roots, ""):
                path = os.path.normpath(os.path.join(project.root, folder, known))
                if (path + "/").startswith(project.root + "/"):
                    found.add(path[len(project.root) + 1 :])
                elif os.path.isabs(name) and language_of(name):
                    found.add(path)
        patterns = [re.sub(r"\$\{?\w+\}?", "*", path) for path in found if re.search(r"[*?]|/.*\$", path)]
        return found | {path for path in self.reach.versions.changes for one in patterns if fnmatchcase(path, one)}

    def _files(self, names: Iterable[str], more_roots: Sequence[str] = ()) -> set[str]:
        return self.reach.versions.existing(self.paths(names, more_roots) - {"", self.path})

    @cached_property
    def called(self) -> set[str]:
        return self._files(self.reading.called)

    @cached_property
    def inspected(self) -> set[str]:
        return self._files(self.reading.inspected)

    @cached_property
    def loaded(self) -> set[str]:
        return self._files(self.reading.loaded, _IMPORT_ROOTS)

    @cached_property
    def settings(self) -> set[str]:
        return self._files(self.reading.settings)

    @cached_property
    def fed(self) -> set[str]:
        return self._files(self.reading.fed)

    @cached_property
    def compared(self) -> list[set[str]]:
        return [
            (paths := self.paths(names) - {""}) | self.reach.versions.existing(paths) for names in self.reading.compared
        ]


class Reach:
    """All that the checks lead to. Files are read only when `steps` is first asked for."""

    def __init__(self, project: Project, versions: Versions, checks: Sequence[Check]) -> None:
        self.project, self.versions = project, versions
        self.commands = [Step(self, check.get("cwd", "")).read(check["command"]) for check in checks]
        self._known: dict[tuple[str, str], Step] = {}

    def file(self, path: str, cwd: str = "") -> Step:
        """Return what a file of code does, on either side."""
        if (path, "") not in self._known:
            step = self._known[path, ""] = Step(self, cwd, path, is_file=True)
            for text in dict.fromkeys(self.versions.sides(path) or [self.versions.text(path)]):
                step.read(text, language_of(path, text))
        return self._known[path, ""]

    @cached_property
    def steps(self) -> list[Step]:
        found = list(self.commands)
        for step in found:
            # The imports of other code would lead through the whole project.
            probes = {path for path in step.loaded if self.versions.is_on_disk(path)}
            self.versions.load(scripts := sorted(step.called | step.inspected | probes)[:_STEP_LIMIT])
            step.tasks = [one for task in step.reading.tasks for one in self._tasks(step, task)]
            for one in (*(self.file(path, step.cwd) for path in scripts), *step.tasks):
                if one not in found and len(found) < _STEP_LIMIT:
                    found.append(one)
        return found

    def _tasks(self, step: Step, task: Task) -> Iterator[Step]:
        if task.tool == "npm":
            yield from self._package_scripts(step, task)
            return
        names = [task.file] if task.file else _TASK_FILES[task.tool]
        for path in sorted(self.versions.existing(step.paths(os.path.join(task.folder, name) for name in names))):
            if (key := (path, " ".join(["make", *task.goals]))) not in self._known:
                self._known[key] = Step(self, os.path.dirname(path), path)
                for text in dict.fromkeys(self.versions.sides(path) or ()):
                    self._known[key].read("\n".join(f"({line})" for line in Makefile(text).commands(task.goals)))
            yield self._known[key]

    def _package_scripts(self, step: Step, task: Task) -> Iterator[Step]:
        paths = step.paths([os.path.join(task.folder, "package.json")])
        if not (found := self.versions.existing(paths)):
            found = self.versions.existing(step.paths(f"{task.folder}/{'../' * up}package.json" for up in range(1, 5)))
        if task.is_everywhere:
            found |= {path for path in self.versions.changes if os.path.basename(path) == "package.json"}
        goals = [when + ("test" if goal == "t" else goal) for goal in task.goals for when in ("", "pre", "post")]
        for path in sorted(found):
            sides = [(package_of(text) or {}).get("scripts", {}) for text in self.versions.sides(path) or ()]
            for name in dict.fromkeys(
                name for side in sides for name in side if any(fnmatchcase(name, g) for g in goals)
            ):
                if (path, name) not in self._known:
                    self._known[path, name] = Step(self, os.path.dirname(path), path, name)
                    for line in dict.fromkeys(str(side.get(name, "")) for side in sides):
                        self._known[path, name].read(line)
                yield self._known[path, name]

    def uses(self, programs: str) -> bool:
        """Whether the checks lead to a program whose name starts with a pattern."""
        near = any(re.match(programs, name) for step in self.commands for name in step.reading.programs)
        return near or any(re.match(programs, name) for step in self.steps for name in step.reading.programs)
