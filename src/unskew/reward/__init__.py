"""CausalRM and the standard reward model."""
