"""`checkweb compare OLD NEW`: whether other people's links to an old site still reach the same thing on the new one.

Start with `comparison.py`.
"""
