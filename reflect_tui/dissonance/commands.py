"""What a tool call does, as far as a claim of success is concerned."""

import re
from functools import lru_cache

from reflect_tui.capture.shell import simple_commands
from reflect_tui.store.records import Event

# The roles that one command can have.
TESTS, LINT, TYPES, BUILD = "test", "lint", "type check", "build"
SUITE = "check"  # may hold any of the four above: `make ci`, `pre-commit run`, `gh pr checks`
COMMIT, PUSH = "commit", "push"
EDIT = "edit"
RUN = "run"  # any other program: it may have tried the code, but we cannot tell
SEARCH = "search"  # exits 1 when it finds nothing, which says nothing about the command before it
INERT = "inert"


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_SEARCHERS = _names("grep egrep rg ag")
_INERT = _names(
    "cat head tail less nl wc sort uniq cut tr tee awk sed jq ls tree find fd stat file diff echo printf cd pushd popd"
    " pwd which type mkdir rm cp mv touch chmod ln export set source . sleep true false test [ date du kill pkill"
    " basename dirname git gh gofmt goimports"
)
_INSTALLS = _names("install add uninstall remove show list --version --help --collect-only")
_TOOLS = {
    TESTS: "pytest py.test unittest jest vitest mocha ava rspec phpunit pest ctest nextest gotestsum ginkgo playwright"
    " cypress karma bats prove busted",
    LINT: "ruff flake8 pylint eslint biome oxlint clippy vet staticcheck rubocop shellcheck prettier black",
    TYPES: "mypy pyright basedpyright ty pyrefly tsc tsgo vue-tsc svelte-check phpstan",
    BUILD: "gcc g++ clang clang++ cc rustc javac cmake ninja webpack esbuild rollup py_compile compileall xcodebuild",
    SUITE: "tox nox pre-commit prek lefthook",
}
_TOOL_ROLES = {tool: role for role, tools in _TOOLS.items() for tool in tools.split()}
_TASK_ROLES = {
    TYPES: re.compile(r"type-?check|check[-:_]types|^types$"),
    TESTS: re.compile(r"(?<![a-z])(?:tests?|specs?|e2e|coverage)(?![a-z])|runtests"),
    LINT: re.compile(r"lint"),
    BUILD: re.compile(r"(?<![a-z])(?:build|compile|assemble)"),
    SUITE: re.compile(r"(?<![a-z])(?:checks?|ci|verify|validate|qa|preflight|precommit|all)(?![a-z])"),
}
_JVM_BUILDERS = _names("mvn mvnw gradle gradlew sbt")
_NOT_CODE = re.compile(
    r"(?i)(?:\.(?:md|mdx|rst|txt|adoc|png|jpe?g|svg|log)|(?:^|/)(?:license|changelog|readme|\.gitignore))$"
    r"|/\.(?:claude|codex|git)/"
)
_NAMING_WORDS = 7  # enough for `docker compose exec app bundle exec rspec`


def is_edit(call: Event) -> bool:
    return call.name in ("Edit", "Write") and call.outcome in ("ok", "unknown")


def roles(call: Event) -> tuple[str, ...]:
    """One role for each command that the call ran, in order."""
    if call.outcome == "rejected":
        return ()
    if is_edit(call):
        return () if all(_NOT_CODE.search(path) for path in call.target.split("\n")) else (EDIT,)
    if call.name == "Bash":
        return _line_roles(call.target)
    # A browser, an IDE's diagnostics or a subagent can try the code out of our sight.
    harmless = ("Read", "Edit", "Write", "Grep", "Glob", "Skill", "ToolSearch", "AskUserQuestion", "update_plan")
    return () if call.name in harmless or re.search(r"(?i)^(?:todo|task(?!output)|web)|planmode", call.name) else (RUN,)


@lru_cache(maxsize=4096)
def _line_roles(line: str) -> tuple[str, ...]:
    try:
        return tuple(_role(argv) for argv in simple_commands(line))
    except ValueError:
        return (RUN,)


def _role(argv: list[str]) -> str:
    program = argv[0].rpartition("/")[2]
    if program in ("sed", "perl") and any(re.match(r"-[a-zA-Z]{0,3}i|--in-place", word) for word in argv[1:]):
        return INERT if _NOT_CODE.search(argv[-1]) else EDIT
    if program == "git":
        return next((word for word in argv[1:6] if word in (COMMIT, PUSH)), INERT)
    if program == "gh" and ("checks" in argv or argv[1:2] == ["run"] or "statusCheckRollup" in " ".join(argv)):
        return SUITE
    if program in _SEARCHERS:
        return SEARCH
    if program in _INERT and not argv[0].startswith("./"):
        return INERT
    if program in _JVM_BUILDERS and {"build", "install", "package"}.intersection(argv):
        return SUITE
    if _INSTALLS.intersection(argv[1:4]) or argv[:2] == ["npm", "ci"]:
        return INERT
    return _named_role(argv) or (SUITE if program == "make" else RUN)


def _named_role(argv: list[str]) -> str:
    """Looks past wrappers such as `uv run` and `timeout 60` for a known tool or a telling task name."""
    words = [word.rpartition("/")[2].lower() for word in argv if not re.search(r"^-|[\s=]", word)][:_NAMING_WORDS]
    found = [
        _TOOL_ROLES.get(word) or next((role for role, name in _TASK_ROLES.items() if name.search(word)), "")
        for word in words
    ]
    named = list(dict.fromkeys(filter(None, found)))
    if len(named) > 1 and words[0] in ("make", "just", "task", "turbo", "nx"):
        return SUITE
    return named[0] if named else TESTS if "--test" in argv else ""
