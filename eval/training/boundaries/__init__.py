"""The networks behind clauses, constituents and discourse units."""
