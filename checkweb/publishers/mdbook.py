"""mdBook. Only its links to other Markdown files are resolved."""

from checkweb.publishers.files import Files
from checkweb.publishers.unknown import Unknown


class MdBook(Unknown):
    name = "mdBook"
    is_known = True

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        self.content = [folder + each for each in ["src/"]]
        self.templates = [folder + each for each in ["theme/"]]
