"""The user's own agent as a reader of their history. It is only ever called on request, or when switched on."""
