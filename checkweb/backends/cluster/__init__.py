"""Visits made by Ray actors, for --cluster."""
