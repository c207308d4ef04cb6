"""The spool, the decision log and the cache, as the features read them."""
