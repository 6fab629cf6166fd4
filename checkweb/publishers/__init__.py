"""Each source file has one *publisher*: the program that will show it.

The publisher decides the file's syntax, its address, its anchors and where its links lead. `publisher.py` has the
record, `table.py` says how each one is recognised, and `repository.py` puts them together.
"""
