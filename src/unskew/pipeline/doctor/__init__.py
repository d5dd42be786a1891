"""Checks a set-up before a run, and says how to fix what is wrong."""
