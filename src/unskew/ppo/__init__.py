"""Token-level PPO, with advantages from a value model (GAE) or from a group of replies (GRPO)."""
