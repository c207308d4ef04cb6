import shutil
import subprocess

import pytest

from reflect_tui.history.scan import scan
from reflect_tui.store.layout import known_projects
from tests.transcripts import Claude, texts


def test_a_worktree_and_a_subfolder_are_one_project_even_once_deleted(home, repo):
    worktree = home / "code/feature"
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *identity, "commit", "-q", "--allow-empty", "-m", "start"], check=True)
    subprocess.run(["git", "worktree", "add", "-q", worktree], check=True)
    chat = Claude(worktree, "a").user("one")
    Claude(repo / "gone/web", "b").user("two")
    scan()
    shutil.rmtree(worktree)
    chat.user("three")
    scan()

    assert known_projects() == [str(repo)]
    assert texts(project=repo) == ["one", "three", "two"]


def test_folders_with_like_names_stay_apart(home):
    names = ["a/app", "b/app", "c/my_app", "c/my-app"]
    for number, name in enumerate(names):
        Claude(home / name, f"session{number}").user(name)
    scan()
    assert [texts(project=home / name) for name in names] == [[name] for name in names]


def test_odd_paths_in_home_and_project(home, monkeypatch):
    odd = home / "a b.[c]#?% é🙂" / ("x" * 220)
    (odd / "app [1]").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(odd))
    monkeypatch.setenv("REFLECT_HOME", str(odd / "store"))
    Claude(odd / "app [1]").user("不要用npm，用pnpm")
    scan()
    assert texts(project=odd / "app [1]") == ["不要用npm，用pnpm"]


@pytest.mark.parametrize(("folder", "project"), [("C:\\src\\app", "/mnt/c/src/app"), ("web\0", "/web"), ("", "/")])
def test_a_folder_that_is_not_absolute_is_no_part_of_the_current_project(repo, folder, project):
    Claude(folder).user("one")
    scan()
    assert known_projects() == [project]
