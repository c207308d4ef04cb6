"""Reading and writing the rule files that agents load."""
