"""Unskew: a fairer LLM product that is harder to game, shipped only when the evidence holds."""
