"""The LLM as a black box."""
