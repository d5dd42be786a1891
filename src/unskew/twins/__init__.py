"""Counterfactual twins of unlabelled prompts, and the gaps between an LLM's replies to them."""
