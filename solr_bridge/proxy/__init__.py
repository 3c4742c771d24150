"""A client's search, from its request to Solr's reply in the new order."""
