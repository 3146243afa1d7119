"""Generated pictures of tables, with labels that are true by construction."""
