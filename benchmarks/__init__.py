"""Measurements of the kit from outside: how fast it grades, and how well."""
