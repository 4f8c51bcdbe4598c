"""A small repository whose files are to be moved from `old` to `new`."""

from tests.project import ONCE, Project

FILES = {
    "a.txt": "old\n" + "same\n" * 8 + "end\n",
    "b.txt": "old\n",
    "notes.txt": "notes\n",
    "check.sh": 'grep -q new "$1"\n',
    "done.sh": "! grep -q old a.txt b.txt\n",
    ".gitignore": "__pycache__/\n",
}
NEW_A = FILES["a.txt"].replace("old", "new")


class Migration(Project):
    def __init__(self, top):
        super().__init__(top, FILES)

    def begin(self, *options, mode=("--autonomous",)):
        return self.open("--done", "sh done.sh", ONCE, *mode, *options)

    def add(self, name, *options, **run):
        """Plan the move of one file."""
        return self.json("unit", "add", f"move {name}", "--check", f"sh check.sh {name}.txt", *options, **run)

    def edit(self, **texts):
        for name, text in texts.items():
            self.write(self.work / f"{name}.txt", text)

    def text(self, name):
        return (self.work / f"{name}.txt").read_text()

    def attempt(self, *args, code=0, **run):
        """The result and the cause of a try."""
        facts = self.json("unit", "try", *args, code=code, **run)
        return facts["result"], facts["cause"]

    def units(self):
        return {unit["id"]: unit["status"] for unit in self.status()["units"]}

    def rows(self):
        return [line.split("\t") for line in self.page("decisions.tsv").splitlines()[1:]]

    def source_dirt(self):
        return [line for line in self.dirt() if not line[3:].startswith("docs/")]

    def last_source(self):
        return self.git("show", "--format=", "--name-only", "HEAD", "--", ":!docs", cwd=self.work).split()

    def verify(self):
        self.hypo("verify", cwd=self.work)
