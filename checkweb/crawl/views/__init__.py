"""Views: the many forms in which a program shows one page, such as its history, its feed or a sorted list.

A template makes their links, so they work or fail together, and a sample tells as much as all of them would.
This package does no I/O.

    kinds.py       which links a template may have made, and which of them belong together
    replies.py     whether a reply is a view, or a page with content of its own
    sampling.py    which links of each kind are requested
    endless.py     families of pages that never end, such as a calendar's
"""
