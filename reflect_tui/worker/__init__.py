"""The one background process of a store: it holds the model and refreshes."""
