"""What a crawl keeps on disk."""
