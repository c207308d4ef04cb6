"""Imports what the agents have kept of past sessions into the spool."""
