"""Precomputes what hooks may say, so that they never read history."""
