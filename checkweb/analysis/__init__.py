"""From a crawl's results to its report: further checks, sources, suggestions, causes and coverage."""
