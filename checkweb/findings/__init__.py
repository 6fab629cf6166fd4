"""From what a crawl has learnt to its report."""
