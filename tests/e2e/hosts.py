"""Real agents, each set up in a throw-away HOME to talk to the scripted model."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from tests.e2e.model import Call, Request

PROGRAMS = Path(os.environ.get("HOSTS_DIR", ".hosts")).resolve() / "node_modules" / ".bin"
DUMMY_KEY = "dummy-key-for-the-scripted-model"


class Machine:
    """One user's home, repository and environment, shared by the agents and by `reflect`."""

    program = str(Path(sys.executable).with_name("reflect"))

    def __init__(self, home, repo, model):
        self.home, self.repo, self.model = home, repo, model
        (home / "tmp").mkdir()
        self.env = {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "PATH": f"{PROGRAMS}:{os.environ['PATH']}",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            **{name: os.environ[name] for name in ("REFLECT_HOME", "HF_HOME", "HF_HUB_OFFLINE", "OMP_NUM_THREADS")},
        }
        self.write("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")

    def write(self, name, text):
        """`name` is below the repository, or starts with `~/`."""
        path = self.repo / os.path.expanduser(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def run(self, *command, stdin="", check=True):
        done = subprocess.run(
            command, input=stdin, cwd=self.repo, env=self.env, capture_output=True, text=True, timeout=300
        )
        assert not check or done.returncode == 0, f"{command} exited {done.returncode}:\n{done.stdout}\n{done.stderr}"
        return done

    def reflect(self, *arguments, check=True):
        return self.run(self.program, *arguments, check=check)

    def install(self, *agents):
        self.reflect("install", *(f"--agent={agent}" for agent in agents), "--yes")

    def reflect_json(self, *arguments):
        return json.loads(self.reflect(*arguments, "--json").stdout)


@dataclass
class Turn:
    """What one prompt led to."""

    requests: list[Request]
    output: list[dict]  # the agent's JSON event stream

    @property
    def first(self):
        """What the model knew before it did anything."""
        return self.requests[0].text

    @property
    def last(self):
        return self.requests[-1].text

    @property
    def notes(self):
        """What Claude Code's hooks showed to the user."""
        outputs = [event["stdout"] for event in self.output if event.get("subtype") == "hook_response"]
        return "\n".join(json.loads(output).get("systemMessage", "") for output in outputs if output.strip())


class Host:
    name: str
    command: tuple[str, ...]
    resume: tuple[str, ...]  # the arguments that continue the last session

    def __init__(self, machine):
        self.machine = machine
        self.configure(machine)

    def ask(self, prompt, *steps, arguments=(), cue=""):
        """Runs one turn, in which the model takes `steps`. `cue` is a part of what a command expands to."""
        model = self.machine.model
        model.on(cue or prompt, *steps)
        earlier = len(model.requests)
        done = self.machine.run(*self.command, *arguments, stdin=prompt)
        return Turn(model.requests[earlier:], [json.loads(line) for line in done.stdout.splitlines()])

    def follow_up(self, prompt, *steps):
        return self.ask(prompt, *steps, arguments=self.resume)


class Claude(Host):
    name = "claude"
    command = ("claude", "-p", "--output-format", "stream-json", "--verbose", "--include-hook-events")
    resume = ("--continue",)

    def configure(self, machine):
        machine.env |= {
            "ANTHROPIC_BASE_URL": machine.model.url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        allowed = ["Bash", "Read", "Edit", "Write", "Skill", "Agent"]
        machine.write("~/.claude/settings.json", json.dumps({"permissions": {"allow": allowed}}))

    def shell(self, command):
        return Call("Bash", {"command": command})


class Codex(Host):
    name = "codex"
    # The flag stands in for the trust step, which only the terminal UI offers.
    command = ("codex", "exec", "--json", "--dangerously-bypass-hook-trust")
    resume = ("resume", "--last", "-")

    def configure(self, machine):
        machine.env["SCRIPTED_KEY"] = DUMMY_KEY
        provider = {"name": "scripted", "base_url": f"{machine.model.url}/v1", "env_key": "SCRIPTED_KEY"}
        config = {
            "model": "gpt-5.5",
            "model_provider": "scripted",
            "sandbox_mode": "danger-full-access",
            "check_for_update_on_startup": False,
            "model_providers": {"scripted": provider | {"wire_api": "responses", "request_max_retries": 0}},
            "analytics": {"enabled": False},
            "features": {"plugins": False, "daemon_auto_start": False},
        }
        machine.write("~/.codex/config.toml", tomlkit.dumps(config))

    def shell(self, command):
        return Call("exec_command", {"cmd": command})


class OpenCode(Host):
    name = "opencode"
    command = ("opencode", "run", "--format", "json", "--title", "Test")  # a title saves the request that makes one
    resume = ("--continue",)

    def configure(self, machine):
        features = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        machine.env |= {f"OPENCODE_DISABLE_{feature}": "1" for feature in features}
        machine.env["npm_config_offline"] = "true"  # with a plugin present, it would wait a minute for npm
        provider = {
            "npm": "@ai-sdk/anthropic",
            "options": {"baseURL": f"{machine.model.url}/v1", "apiKey": DUMMY_KEY},
            "models": {"model": {"limit": {"context": 100_000, "output": 4000}}},
        }
        config = {"model": "scripted/model", "share": "disabled", "provider": {"scripted": provider}}
        machine.write("~/.config/opencode/opencode.json", json.dumps(config))

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run a command"})


HOSTS = {host.name: host for host in (Claude, Codex, OpenCode)}
