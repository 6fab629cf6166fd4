"""Visits made by worker processes on this machine."""
