"""The one process for each store that holds the model, and the ways to reach it."""
