"""Discourse units and the tree of rhetorical relations over them."""
