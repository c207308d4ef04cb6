"""Questions to the spool."""

import time
from typing import Annotated

import typer

from reflect_tui.cli.options import AllProjects, Days, Json, Project, chosen_files, chosen_projects
from reflect_tui.cli.output import print_json, print_table, say
from reflect_tui.display import age, one_line
from reflect_tui.errors import ReflectError

_CANDIDATES, _SIMILAR_COSINE, _SHORTEST_SIMILAR = 40, 0.5, 8
_EXCERPT = 160


def stats(days: Days = None, all_projects: AllProjects = False, project: Project = None, json: Json = False) -> None:
    """Count what was recorded, with subagent runs and skill use."""
    from reflect_tui.judge.budget import calls_today
    from reflect_tui.store.sql import open_spool, run

    since = time.time() - days * 86400 if days else 0
    with open_spool(chosen_files(all_projects, project)) as spool:
        run(spool, "stats_slim")
        (totals,), subagents, skills = (
            run(spool, f"stats_{name}", since=since) for name in ("totals", "subagents", "skills")
        )
    totals["judge_calls_today"] = calls_today()
    if json:
        print_json({**totals, "subagents": subagents, "skills": skills})
        return
    for name, number in totals.items():
        say(f"{number:>9,}  {name.replace('_', ' ')}")
    for head, rows in (
        (["Subagent", "Runs", "Median seconds", "Failed calls"], subagents),
        (["Skill", "Uses"], skills),
    ):
        if rows:
            say("")
            print_table(head, [["" if value is None else str(value) for value in row.values()] for row in rows])


def search(
    text: Annotated[list[str], typer.Argument(help="Words, or something of like meaning.")],
    limit: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="The most results.")] = 20,
    all_projects: AllProjects = False,
    project: Project = None,
    json: Json = False,
) -> None:
    """Search prompts, replies and errors, by words and then by meaning."""
    from reflect_tui.cli.freshness import catch_up
    from reflect_tui.store.sql import query
    from reflect_tui.worker.client import nearest_texts

    if not (words := " ".join(text).lower().split()):
        raise ReflectError("Give something to search for.")
    files = chosen_files(all_projects, project)
    rows, similar = query("search", files, words=words, similar=[], most=limit), []
    if files and len(rows) < limit:
        catch_up(chosen_projects(all_projects, project))
        nearest = nearest_texts(" ".join(text), _CANDIDATES)
        similar = [found.lower().rstrip(".。") for found, cosine in nearest if cosine >= _SIMILAR_COSINE]
        similar = [found for found in similar if len(found.encode()) >= _SHORTEST_SIMILAR]
        rows = query("search", files, words=words, similar=similar, most=limit)
    if json:
        print_json([{**row, "match": "meaning" if row["rank"] else "words"} for row in rows])
    elif rows:
        shown = [
            [
                age(row["ts"]),
                row["type"],
                row["session"][:8],
                _excerpt(f"{row['target']} {row['text']}", [words[0], *similar][row["rank"]]),
            ]
            for row in rows
        ]
        print_table(["When", "Type", "Session", "Text"], shown)
    else:
        say("Nothing was found.")


def _excerpt(text: str, around: str) -> str:
    line = one_line(text)
    start = max(0, line.lower().find(around) - _EXCERPT // 4)
    return "…" * bool(start) + line[start : start + _EXCERPT] + "…" * (start + _EXCERPT < len(line))


def sql(
    query: Annotated[str, typer.Argument(help="One SELECT. The view `events` holds each event once.")],
    all_projects: AllProjects = False,
    project: Project = None,
    json: Json = False,
) -> None:
    """Query the spool with DuckDB."""
    from reflect_tui.store.sql import select

    rows = select(query, chosen_files(all_projects, project))
    if json:
        print_json(rows)
    elif rows:
        print_table(list(rows[0]), [["" if value is None else str(value) for value in row.values()] for row in rows])
    else:
        say("No rows.")
