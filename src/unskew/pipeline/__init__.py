"""Workspaces, and the running and tracking of their stages."""
