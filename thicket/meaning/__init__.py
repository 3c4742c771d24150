"""Word and passage vectors, word rarity and lexical relations."""
