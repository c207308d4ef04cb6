"""The list. It paints only the lines in view, so its length does not matter."""

from collections.abc import Sequence
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from reflect_tui.display import age, excerpt
from reflect_tui.tui.entries import Entry

_META_WIDTH, _PROJECT_WIDTH = 10, 14


class Rows(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"rows--{name}" for name in ("cursor", "heading", "plain", "good", "bad", "warn", "accent")
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Next", show=False),
        Binding("up,k", "move(-1)", "Previous", show=False),
        Binding("pagedown", "page(1)", "Next page", show=False),
        Binding("pageup", "page(-1)", "Previous page", show=False),
        Binding("home", "move(-1000000)", "First", show=False),
        Binding("end,G", "move(1000000)", "Last", show=False),
        Binding("left,h", "app.next_pane(-1)", "Previous pane", show=False),
        Binding("right,l", "app.next_pane(1)", "Next pane", show=False),
    ]

    class Moved(Message):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Rows.Moved)

    def __init__(self) -> None:
        super().__init__(id="rows")
        self.entries: Sequence[Entry] = ()
        self.selected: set[tuple[str, str]] = set()
        self.fresh: set[tuple[str, str]] = set()
        self.names_projects = False
        self.cursor = self._tag_width = 0
        self._lines: list[int | str] = []  # an entry's place, or a heading
        self._line_of: list[int] = []

    @property
    def current(self) -> Entry | None:
        return self.entries[self.cursor] if self.entries else None

    def show(self, entries: Sequence[Entry], at: tuple[str, str] | None) -> None:
        """The cursor goes to `at` or, if that has gone, keeps its place. It stays on the same line of the screen."""
        offset = self._line_of[self.cursor] - self.scroll_offset.y if self.entries else 0
        self.entries, self._lines, self._line_of = entries, [], []
        for place, entry in enumerate(entries):
            if entry.group and (not place or entry.group != entries[place - 1].group):
                self._lines.append(entry.group)
            self._line_of.append(len(self._lines))
            self._lines.append(place)
        self._tag_width = max((len(entry.tag) + 1 for entry in entries if entry.tag), default=0)
        self.virtual_size = Size(0, len(self._lines))
        place = next((place for place, entry in enumerate(entries) if entry.key == at), self.cursor)
        if entries and self.scroll_offset.y:
            self.scroll_to(y=self._line_of[min(place, len(entries) - 1)] - offset, animate=False, immediate=True)
        self._move_to(place)

    def _move_to(self, place: int) -> None:
        self.cursor = max(0, min(place, len(self.entries) - 1))
        if self.entries:
            around = Region(0, max(0, self._line_of[self.cursor] - 1), 1, 2 if self.size.height < 5 else 3)
            self.scroll_to_region(around, animate=False, immediate=True)
        self.refresh()
        self.post_message(self.Moved())

    def action_move(self, by: int) -> None:
        self._move_to(self.cursor + by)

    def action_page(self, by: int) -> None:
        self.action_move(by * max(1, self.size.height - 1))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        line = offset.y + self.scroll_offset.y if offset else len(self._lines)
        if line < len(self._lines) and isinstance(place := self._lines[line], int):
            self._move_to(place)

    def render_line(self, y: int) -> Strip:
        line, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if line >= len(self._lines):
            return Strip.blank(width, self.rich_style)
        if isinstance(place := self._lines[line], str):
            text = Text.assemble((f" {excerpt(place, width)}", self._style("heading")))
        else:
            text = self._row(self.entries[place], width)
        text.truncate(width, pad=True)
        if place == self.cursor:
            text.stylize(self.get_component_rich_style("rows--cursor"))
        return Strip(text.render(self.app.console, end="")).apply_style(self.rich_style)

    def _style(self, tone: str) -> Style:
        return self.get_component_rich_style(f"rows--{tone}")

    def _row(self, entry: Entry, width: int) -> Text:
        meta = f"{f'×{entry.times}' if entry.times > (not entry.rule) else ''} {age(entry.ts) if entry.ts else '':>4} "
        project = Text(
            f" {excerpt(entry.queue.project.rpartition('/')[2], 40)}" * self.names_projects, self._style("plain")
        )
        project.truncate(_PROJECT_WIDTH * self.names_projects, overflow="ellipsis", pad=True)
        words = Text(excerpt(entry.text, width), self._style("plain") if entry.weak else "")
        words.truncate(
            max(1, width - 2 - self._tag_width - _META_WIDTH - project.cell_len), overflow="ellipsis", pad=True
        )
        mark = "● " if entry.key in self.selected else "+ " if entry.key in self.fresh else "  "
        tag = entry.tag.ljust(self._tag_width), self._style(entry.tone)
        return Text.assemble(
            (mark, self._style("good")), tag, words, project, (meta.rjust(_META_WIDTH), self._style("plain"))
        )
