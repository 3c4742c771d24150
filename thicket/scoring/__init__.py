"""From evidence to scores, orders and explanations."""
