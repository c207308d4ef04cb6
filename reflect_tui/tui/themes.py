"""Our two themes. Textual's own are on offer too."""

from textual.theme import Theme

THEMES = [
    Theme(
        "reflect",
        primary="#8aadf4",
        secondary="#8bd5ca",
        accent="#c6a0f6",
        success="#a6da95",
        warning="#eed49f",
        error="#ed8796",
        foreground="#d5dbf2",
        background="#15161e",
        surface="#1d1f2b",
        panel="#2b2e40",
    ),
    Theme(
        "reflect-light",
        primary="#2a5bd7",
        secondary="#0f7b82",
        accent="#7d3cd1",
        success="#2f8a1f",
        warning="#b36a00",
        error="#c81e3c",
        foreground="#2c2f42",
        background="#fafafc",
        surface="#f0f1f6",
        panel="#dcdfe9",
        dark=False,
    ),
]
