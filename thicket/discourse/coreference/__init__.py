"""Which mentions name the same thing."""
