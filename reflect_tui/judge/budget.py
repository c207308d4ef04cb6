"""Counts the judge's calls, and keeps them under the daily cap."""

import time
from datetime import date
from typing import Any

from reflect_tui.capture.config import Config
from reflect_tui.capture.home import store_path
from reflect_tui.capture.jsonl import append_lines, encode_lines, read_lines
from reflect_tui.errors import ReflectError
from reflect_tui.judge.call import JudgeError, Question, ask, judge_name


def _log() -> str:
    return store_path("judge.jsonl")


def _note(kind: str) -> None:
    append_lines(_log(), encode_lines([{"v": 1, "ts": time.time(), "type": kind}]), durable=True)


def calls_today() -> int:
    return sum(
        line.get("type") == "call" and date.fromtimestamp(line["ts"]) == date.today() for line in read_lines(_log())
    )


def last_failure() -> float:
    return max((float(line["ts"]) for line in read_lines(_log()) if line.get("type") == "failure"), default=0.0)


def ask_within_cap(question: Question, config: Config) -> dict[str, Any]:
    """Needs the judge's lock. A call is counted before it is made, so one that is killed counts too."""
    if calls_today() >= config["judge.daily_calls"]:
        raise ReflectError(
            f"The daily cap of {config['judge.daily_calls']} judge calls is reached (judge.daily_calls)."
        )
    judge_name(config)
    _note("call")
    try:
        return ask(question, config)
    except JudgeError:
        _note("failure")
        raise
