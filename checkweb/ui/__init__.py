"""`checkweb ui`: a page on loopback that starts a crawl and browses its report."""
