"""What joins sentences: coreference, entities, contexts, rhetoric and communicative actions."""
