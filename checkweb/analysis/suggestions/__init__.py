"""What each broken link was meant to be. A wrong suggestion is worse than none, so every rule wants one clear answer.

`suggester.py` is the way in. `for_pages.py` and `for_sections.py` weigh the evidence, which comes from git, from a
state file, and from the names alone. Only history, the same content or a slip in typing *proves* a suggestion, and
`checkweb fix` applies no other without asking.
"""
