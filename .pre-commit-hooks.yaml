- id: checkweb
  name: checkweb
  description: Check the links of the repository's Markdown, without a network.
  # Removing or renaming a file breaks links in files that did not change, so it always reads them all.
  entry: checkweb . --as repository --no-external --quiet
  language: python
  pass_filenames: false
  always_run: true
