"""Work off the screen's thread. Results come back as messages, and every failure is shown."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from textual.app import App
from textual.message import Message

from reflect_tui.capture.log import describe, log_fault
from reflect_tui.display import printable
from reflect_tui.errors import ReflectError

T = TypeVar("T")
PAINT_SECONDS = 0.06  # slow work waits this long, as it would take the interpreter from the frame that answers a key


class Deliver(Message):
    def __init__(self, callback: Callable[[], object]) -> None:
        super().__init__()
        self.callback = callback


class Tasks:
    """Each lane runs its work in order. In a lane of reads, newer work makes what is waiting or running obsolete."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._lanes: dict[str, ThreadPoolExecutor] = {}
        self._latest: dict[str, object] = {}
        self._pending: set[Future[None]] = set()

    @property
    def is_idle(self) -> bool:
        return not self._pending

    def post(self, callback: Callable[..., object], *values: object) -> None:
        self._app.post_message(Deliver(partial(callback, *values)))

    def run(
        self,
        lane: str,
        work: Callable[[], T],
        then: Callable[[T], object] = lambda _: None,
        failed: Callable[[], object] = lambda: None,
    ) -> None:
        def attempt() -> None:
            try:
                self.post(then, work())
            except Exception as error:
                if not isinstance(error, ReflectError | OSError):
                    log_fault("console", error)
                self.post(self._show, error)
                self.post(failed)

        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1)
        self._pending.add(future := self._lanes[lane].submit(attempt))
        future.add_done_callback(self._pending.discard)

    def read(self, lane: str, work: Callable[[], T], then: Callable[[T], object], delay: float = 0) -> None:
        self._latest[lane] = ticket = object()

        def unless_obsolete() -> list[T]:
            if self._latest[lane] is ticket:
                time.sleep(delay)
            return [work()] if self._latest[lane] is ticket else []

        self.run(lane, unless_obsolete, lambda result: then(result[0]) if self._latest[lane] is ticket else None)

    def _show(self, error: Exception) -> None:
        self._app.notify(printable(describe(error)), severity="error", markup=False, timeout=10)

    def finish(self, lane: str) -> None:
        if lane in self._lanes:
            self._lanes[lane].shutdown()
