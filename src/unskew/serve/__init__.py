"""The proxy that puts the champions in front of an endpoint."""
