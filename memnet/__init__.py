"""A transformer that flags clauses only by reading rationales from an external memory."""
