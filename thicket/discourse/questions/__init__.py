"""What a text asks, and what it only says in passing."""
