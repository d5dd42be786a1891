"""The labelled examples that the editor imitates."""
