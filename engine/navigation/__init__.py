"""The walk graph and the queries that it answers."""
