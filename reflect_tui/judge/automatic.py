"""The judge's background work, where the user has switched it on."""

import time

from reflect_tui.capture.config import Config, is_excluded
from reflect_tui.capture.log import log_fault
from reflect_tui.judge.analyze import analyze, readings
from reflect_tui.judge.budget import calls_today, last_failure
from reflect_tui.store.sessions import load_summaries

_DAYS = 2
_PAUSE_AFTER_FAILURE = 3600
_FEWEST_IN_MID_SESSION = 8


def run_automatic(project: str, config: Config) -> bool:
    """True if it judged anything."""
    if not (config["judge.after_session"] or config["reflection.enabled"]) or is_excluded(config, project):
        return False
    if calls_today() >= config["judge.daily_calls"] or time.time() - last_failure() < _PAUSE_AFTER_FAILURE:
        return False
    over = any(summary.is_over for summary in load_summaries(project)[:1])
    chosen = readings(project, config, prompts=over and config["judge.after_session"])
    report = analyze(project, config, chosen, _DAYS, fewest=1 if over else _FEWEST_IN_MID_SESSION)
    if report.error:
        log_fault("judge", report.summary(config))
    return bool(report.judged)
