"""The queue, and the decisions that the console and the command line make on it."""
