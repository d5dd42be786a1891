"""Evidence, gates and the registry."""
