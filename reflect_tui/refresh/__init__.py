"""Brings the cache up to date with the spool."""
