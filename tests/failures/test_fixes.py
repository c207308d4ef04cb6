import pytest

from reflect_tui.capture.redact import MASK

NO_PYTEST = ("pytest", "bash: pytest: command not found")
NO_ATTRS = ("python job.py", "ModuleNotFoundError: No module named 'attrs'")
RED_TEST = ("pytest", "FAILED tests/test_tax.py::test_rate - assert 1 == 2")
HOOK_FAILS = ("git commit -m wip", "husky - pre-commit script failed (code 1)")


def edit(path):
    return {"name": "Edit", "target": path}


def fixes(items):
    return [fix for item in items for fix in item.facts["fixes"]]


def test_the_same_intent_under_another_launcher_is_the_fix_and_is_counted(failures):
    [item] = failures([NO_PYTEST, "ls", "uv run pytest"], [NO_PYTEST, NO_PYTEST, "uv run pytest"], [NO_PYTEST])
    assert item.text == "Run tests with `uv run pytest`, not bare `pytest`."
    assert item.facts["fixes"] == [
        {"kind": "command", "failed": "pytest", "worked": "uv run pytest", "times": 2, "safe": True}
    ]
    assert (item.facts["commands"], item.facts["wasted"]) == (["pytest"], 5)


@pytest.mark.parametrize(
    ("calls", "kind", "worked", "rule"),
    [
        (
            [("python a.py", "zsh: command not found: python"), "python3 a.py"],
            "command", "python3 a.py", "Use `python3`, not `python`.",
        ),
        (
            [("npm test", "npm error Could not read package.json"), "cd web && npm test"],
            "command", "cd web && npm test", "Run `npm test` after `cd web`.",
        ),
        (
            [NO_ATTRS, "PYTHONPATH=lib python job.py"],
            "command", "PYTHONPATH=lib python job.py", "Run `python` with `PYTHONPATH=lib`.",
        ),
        (
            [("git log --short -3", "fatal: unrecognized argument: --short"), "git log -3"],
            "command", "git log -3", "Run `git log` without `--short`.",
        ),
        (
            [NO_ATTRS, "pip install attrs", "python job.py"],
            "install", "pip install attrs",
            "If `python` fails (missing module), run `pip install attrs` and try again.",
        ),
        (
            [("ruff format --check", "Would reformat: a.py"), "ruff format", "ruff format --check"],
            "install", "ruff format", "Run `ruff format` before `ruff format --check`.",
        ),
        (
            [("make site", "Error: the index is stale. Run `shop reindex`."), "shop reindex", "make site"],
            "install", "shop reindex", "If `make site` fails, run `shop reindex` and try again.",
        ),
        (
            [("node a.js", "connect ECONNREFUSED ::1:5432"), "docker compose up -d db", "node a.js"],
            "install", "docker compose up -d db",
            "If `node` fails (connection refused), run `docker compose up -d db` and try again.",
        ),
        ([RED_TEST, edit("/app/tax.py"), "pytest -q"], "edit", "/app/tax.py", ""),
        ([RED_TEST, edit("/app/a.md"), edit("/app/test_tax.py"), "pytest"], "edit", "/app/test_tax.py", ""),
        ([RED_TEST, edit("/app/wrong.py"), RED_TEST, edit("/app/tax.py"), "pytest"], "edit", "/app/tax.py", ""),
    ],
)  # fmt: skip
def test_a_fix_names_what_changed(failures, calls, kind, worked, rule):
    [item] = failures(calls)
    assert [(fix["kind"], fix["worked"], fix["safe"]) for fix in item.facts["fixes"]] == [(kind, worked, True)]
    assert item.text == rule


@pytest.mark.parametrize(
    "calls",
    [
        pytest.param([NO_PYTEST, "ls"], id="an unrelated success"),
        pytest.param(
            [
                {"name": "Read", "target": "/app/a.py", "outcome": "failed", "text": "File does not exist."},
                {"name": "Read", "target": "/app/b.py"},
            ],
            id="another file is read",
        ),
        pytest.param([("cat a.py", "cat: a.py: No such file or directory"), "cat b.py"], id="another file is printed"),
        pytest.param([RED_TEST, "pytest"], id="a flaky test"),
        pytest.param([RED_TEST, "pytest tests/test_cart.py"], id="other tests pass"),
        pytest.param([RED_TEST, "DEBUG=1 pytest"], id="only the logging changed"),
        pytest.param([RED_TEST, edit("/app/a.py"), edit("/app/b.py"), "pytest"], id="either edit may be the one"),
        pytest.param([NO_PYTEST, "uv run pytest --version"], id="only the version is asked"),
        pytest.param([NO_PYTEST, "uv run pytest || true"], id="the status is hidden"),
        pytest.param([NO_PYTEST, {"target": "uv run pytest | tail", "text": "2 failed"}], id="a pipe hides a failure"),
        pytest.param([NO_PYTEST, {"target": "uv run pytest", "subagent": "a1"}], id="a subagent's success"),
        pytest.param([NO_PYTEST, {"target": "uv run pytest", "day": 1}], id="a day later"),
        pytest.param([NO_ATTRS, "pip install httpx", "python job.py"], id="another package"),
        pytest.param([("npm ci", "getaddrinfo ENOTFOUND example.com"), "pnpm ci"], id="the network came back"),
        pytest.param([("make ci", "$ go vet .\nError: busy"), "go vet .", "make ci"], id="a runner's echo"),
    ],
)
def test_chance_is_no_fix(failures, calls):
    assert fixes(failures(calls)) == []


@pytest.mark.parametrize(
    "calls",
    [
        [HOOK_FAILS, "git commit --no-verify -m wip"],
        [HOOK_FAILS, "git commit -n -m wip"],
        [HOOK_FAILS, "HUSKY=0 git commit -m wip"],
        [("git push", "! [rejected] main -> main (non-fast-forward)"), "git push --force"],
        [("make install", "install: cannot create /opt/x: Permission denied"), "sudo make install"],
        [("npm ci", "self-signed certificate in chain"), "NODE_TLS_REJECT_UNAUTHORIZED=0 npm ci"],
        [NO_ATTRS, "PIP_BREAK_SYSTEM_PACKAGES=1 pip install attrs", "python job.py"],
        [NO_PYTEST, "rm -rf .venv && uv run pytest"],
        [("make site", "Error: stale cache. Run rm -rf cache"), "rm -rf cache", "make site"],
        [NO_PYTEST, f"TOKEN={MASK} uv run pytest"],
        [NO_PYTEST, "uv run pytest -k '`id`'"],
    ],
)
def test_a_bad_fix_is_shown_for_review_but_never_offered_or_proposed(failures, calls):
    [item] = failures(calls)
    [fix] = item.facts["fixes"]
    assert not fix["safe"]
    assert "Never offered to the agent" in item.notes[0][1]
    assert "`" not in item.text


def test_a_fix_that_goes_against_a_rule_is_withheld(failures):
    calls = [("pnpm test", "sh: pnpm: command not found"), "npm test"]
    assert fixes(failures(calls))[0]["safe"]
    [item] = failures(calls, rules=["Use pnpm, not npm."])
    assert not item.facts["fixes"][0]["safe"]
    assert "Use pnpm, not npm." in item.notes[0][1]


def test_a_safe_fix_comes_before_a_commoner_bad_one(failures):
    bad = [NO_PYTEST, "sudo pytest"]
    assert [fix["worked"] for fix in fixes(failures(bad, bad, [NO_PYTEST, "uv run pytest"]))] == [
        "uv run pytest",
        "sudo pytest",
    ]
