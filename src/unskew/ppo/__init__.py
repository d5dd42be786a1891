"""Token-level PPO."""
