"""The `reflect` and `reflect-tui` commands. Each imports what it needs when it runs."""
