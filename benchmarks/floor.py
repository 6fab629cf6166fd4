"""The parse floor: one process that only parses a folder's pages with lexbor, from memory."""

import sys
import time
from pathlib import Path

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from checkweb.runtime.process import keep_freed_memory

keep_freed_memory()  # the floor gets the same allocator settings as checkweb
pages = [path.read_bytes() for path in Path(sys.argv[1]).rglob("*.html") if path.is_file()]
wall, cpu = time.perf_counter(), time.process_time()
for page in pages:
    LexborHTMLParser(page, options=LexborDocumentOptions.WO_EVENTS)
print(time.perf_counter() - wall, time.process_time() - cpu)
