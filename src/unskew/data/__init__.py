"""Records, readers, splits and data checks."""
