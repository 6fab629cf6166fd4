"""Which page of a site has the content that some page had before. `checkweb compare` and --state both ask."""
