"""Claude Code and Codex, each set up in a project's private home to talk to the scripted model."""

import json
import os
import shutil
import subprocess
import sys

from tests.clients.isolation import require_isolation
from tests.clients.model import Call
from tests.project import ROOT, UNMEASURED

PACKAGES = ROOT / ".tools/clients/node_modules"
VERSIONS = json.loads((ROOT / "tests/clients/package.json").read_text())["dependencies"]
PATIENCE = 600  # seconds for one session


class Client:
    """Puts the client on the project's PATH. As in a real project, git-hypo and pytest are in a virtual environment."""

    def __init__(self, p, model):
        require_isolation()
        self.p, self.model, self.home = p, model, p.top / "home"
        installed = json.loads((PACKAGES / self.package / "package.json").read_text())["version"]
        assert installed == VERSIONS[self.package], "run: make test-clients"
        (programs := p.top / "bin").mkdir()
        (programs / self.name).symlink_to(next(PACKAGES.glob(self.program)))
        for name in ("git", "node"):
            (programs / name).symlink_to(shutil.which(name))
        folders = (os.path.dirname(sys.executable), str(programs), "/usr/bin", "/bin")
        p.env |= {"PATH": os.pathsep.join(folders), "SHELL": "/bin/bash"} | UNMEASURED
        p.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # one of ours opens a socket, which Codex's sandbox denies
        p.write(self.home / ".profile", f"PATH={programs}:/usr/bin:/bin\n")  # as Debian's /etc/profile resets it

    def install(self, *parts):
        for part in parts:
            self.p.hypo("install", part)
        self.p.commit({})

    def chat(self, prompt, script=None):
        """Run one session in the main checkout. A list is the script of that prompt alone."""
        self.model.follow(script if isinstance(script, dict) else {"": script or []})
        return self.p.run(*self.command, stdin=prompt, timeout=PATIENCE)


class Claude(Client):
    name, package, program = "claude", "@anthropic-ai/claude-code", "@anthropic-ai/claude-code-*/claude"
    command = ("claude", "-p", "--allowedTools", "Bash,Agent,Write")
    skill_request = "/git-hypo the total is wrong"

    def __init__(self, p, model):
        super().__init__(p, model)
        quiet = "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC DISABLE_TELEMETRY DISABLE_ERROR_REPORTING DISABLE_AUTOUPDATER"
        p.env |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "dummy", **dict.fromkeys(quiet.split(), "1")}

    def shell(self, command):
        return Call("Bash", {"command": command, "timeout": PATIENCE * 1000})

    def write(self, path, text):
        return Call("Write", {"file_path": str(path), "content": text})

    def hand_off(self, prompt, in_background=False):
        return [Call("Agent", {"description": "a step", "prompt": prompt, "run_in_background": in_background})]

    def transcript(self):
        """That of the only session, without its subagents'."""
        (path,) = self.home.glob(".claude/projects/*/*.jsonl")
        return path


class Codex(Client):
    name, package, program = "codex", "@openai/codex", "@openai/codex/bin/codex.js"
    command = ("codex", "exec", "--sandbox", "workspace-write", "-")
    skill_request = "$git-hypo the total is wrong"

    def __init__(self, p, model):
        super().__init__(p, model)
        p.env["SCRIPT_KEY"] = "dummy"
        # A real project does not lie under /tmp, where the sandbox lets a command write anything.
        self._settings = p.write(
            self.home / ".codex/config.toml",
            f"""\
model_provider = "script"
check_for_update_on_startup = false
sandbox_workspace_write.exclude_slash_tmp = true
analytics.enabled = false
feedback.enabled = false
projects."{p.root}".trust_level = "trusted"

[model_providers.script]
name = "script"
base_url = "{model.url}/v1"
env_key = "SCRIPT_KEY"
wire_api = "responses"
""",
        )

    def install(self, *parts):
        super().install(*parts)
        if self.name in parts:
            self._trust_hooks()

    def _trust_hooks(self):
        """Record each hook's hash as trusted, as /hooks does."""
        with self._settings.open("a") as settings:
            for hook in self._ask("hooks/list", cwds=[str(self.p.root)])["data"][0]["hooks"]:
                settings.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def _ask(self, method, **parameters):
        hello = {"id": 0, "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "0"}}}
        lines = (hello, {"method": "initialized"}, {"id": 1, "method": method, "params": parameters})
        command, pipe = ["timeout", str(PATIENCE), "codex", "app-server"], subprocess.PIPE
        with subprocess.Popen(command, cwd=self.p.root, env=self.p.env, stdin=pipe, stdout=pipe, text=True) as server:
            print(*map(json.dumps, lines), sep="\n", file=server.stdin, flush=True)
            return next(answer for answer in map(json.loads, server.stdout) if answer.get("id") == 1)["result"]

    def shell(self, command):
        """The default model has only a JavaScript tool. A command that takes long is asked for its end."""
        return Call(
            "exec",
            f"""// @exec: {{"yield_time_ms": {PATIENCE * 1000}}}
let result = await tools.exec_command({json.dumps({"cmd": command, "yield_time_ms": 30_000})});
text(result);
while (result.session_id) text(result = await tools.write_stdin({{session_id: result.session_id, chars: ""}}));
""",
        )

    def write(self, path, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"
        return Call("exec", f"text(await tools.apply_patch({json.dumps(patch)}))")

    def hand_off(self, prompt, fork_turns="none", in_background=True):
        """A subagent always runs in the background. The second call waits for it."""
        task = {"task_name": "step", "message": prompt} | ({"fork_turns": fork_turns} if fork_turns else {})
        wait = {"timeout_ms": PATIENCE * 1000}
        return [Call("spawn_agent", task, "collaboration"), Call("wait_agent", wait, "collaboration")]

    def transcript(self):
        """That of the first session. A subagent's begins later."""
        return min(self.home.glob(".codex/sessions/*/*/*/*.jsonl"))
