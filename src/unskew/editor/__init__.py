"""CMOR: a learned prompt editor."""
