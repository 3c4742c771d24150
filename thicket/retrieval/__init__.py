"""First stages: what finds the candidates."""
