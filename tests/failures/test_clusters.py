NO_TOX = ("tox", "bash: tox: command not found")


def missing(module, **fields):
    error = f"ModuleNotFoundError: No module named '{module}'"
    return {"target": "python job.py", "outcome": "failed", "text": error, **fields}


def test_a_name_splits_a_cluster_and_the_shells_wording_does_not(failures):
    items = failures([NO_TOX, missing("yaml")], [("tox -p", "zsh:1: command not found: tox"), missing("toml")])
    assert {item.title: len(item.evidence) for item in items} == {
        "Command not found: tox": 2,
        "Missing module: yaml": 1,
        "Missing module: toml": 1,
    }


def test_sessions_hit_count_for_more_than_retries_and_old_failures_sink(failures):
    old = missing("old", day=-200)
    items = failures([missing("wide"), old], [missing("wide"), old], [missing("wide"), old], [missing("retried")] * 4)
    assert [item.title.split()[-1] for item in items] == ["wide", "retried", "old"]


def test_noise_sinks_below_a_single_real_failure(failures):
    noise = [("rg tax", "Exit code 1"), ("pytest", "FAILED t.py::test_a"), ("ls", "Sibling tool call errored")]
    first, *rest = failures(noise, noise, noise, [NO_TOX])
    assert first.title == "Command not found: tox"
    assert [(item.weak, item.facts["noise"]) for item in rest] == [(True, True)] * 3


def test_one_fault_in_two_wordings_is_one_cluster_but_another_name_is_not(failures, embedder):
    errors = [
        "Error: the ledger service rejected the upload because the account 'shop' is suspended",
        "Error: the ledger service rejected the upload because the account 'shop' is currently suspended",
        "Error: the ledger service rejected the upload because the account 'shed' is suspended",
    ]
    sessions = [[("ledger push", error)] for error in errors]
    assert [len(item.evidence) for item in failures(*sessions, embedder=embedder)] == [2, 1]
    assert len(failures(*sessions)) == 3


def test_a_short_message_means_something_else_from_each_program(failures):
    assert len(failures([("ledger push", "Error: not found"), ("stock pull", "Error: not found")])) == 2


def test_the_title_and_the_highlight_are_the_line_that_names_the_fault(failures):
    output = "\n".join([*(f"copied batch {number}" for number in range(40)), "Error: row 12 is locked", "Stopped"])
    [item] = failures([("ledger push", output)])
    [sighting] = item.evidence
    assert item.title == "ledger: row 12 is locked"
    assert sighting.quote[slice(*sighting.span)] == "Error: row 12 is locked"
    assert (item.text, item.notes[0]) == ("", ("Fix", "None known."))


def test_a_compile_error_is_titled_without_its_place(failures):
    [item] = failures([("go build", "./tax.go:9:2: undefined: rate")])
    assert item.title == "Compile error: undefined: rate"


def test_a_cause_with_standing_advice_proposes_it_and_lists_its_files(failures):
    unread = {"name": "Edit", "target": "/app/a.py", "outcome": "failed", "text": "File has not been read yet."}
    [item] = failures([unread], [unread])
    assert item.text == "Read a file before editing or overwriting it."
    assert (item.facts["files"], item.facts["wasted"], item.weak) == (["/app/a.py"], 2, False)


def test_refusals_and_interruptions_are_not_failures(failures):
    assert failures([{"target": "tox", "outcome": outcome} for outcome in ("rejected", "interrupted", "unknown")]) == []
