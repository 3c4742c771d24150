"""Word and passage vectors, IDF and lexical relations."""
