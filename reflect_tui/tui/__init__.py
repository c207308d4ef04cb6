"""The console. Only this package imports Textual."""
