"""Install the skill for an agent's client."""
