"""The rules of a crawl. Nothing in this package does I/O or reads a clock."""
