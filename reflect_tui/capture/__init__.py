"""What hooks and transcript readers share. Standard library only, and quick to import."""
