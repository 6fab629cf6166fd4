"""The ways to visit a URL other than plain HTTP from this process."""
