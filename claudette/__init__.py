"""Finds clauses in terms of service that may be unfair under EU consumer law, and says why."""
