"""Hugo. Only its links to other Markdown files are resolved."""

import re
from collections.abc import Iterator
from typing import Self

from checkweb.publishers.files import Files
from checkweb.publishers.unknown import Unknown


class Hugo(Unknown):
    name = "Hugo"
    is_known = True

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        self.content = [folder + each for each in ["content/"]]
        self.templates = [folder + each for each in ["layouts/", "themes/", "config/", "data/"]]

    @classmethod
    def recognise(cls, files: Files, folder: str, settings_file: str) -> Iterator[Self]:
        if re.search(r"(?i)\bbaseurl\b", files.text(settings_file)):
            yield cls(files, folder, settings_file)
