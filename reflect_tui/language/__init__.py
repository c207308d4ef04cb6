"""Reading sentences and comparing rules by their words. Standard library only, so hooks can use it."""
