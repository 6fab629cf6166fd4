"""Docusaurus. Only its links to other Markdown files are resolved."""

from checkweb.publishers.files import Files
from checkweb.publishers.unknown import Unknown


class Docusaurus(Unknown):
    name = "Docusaurus"
    is_known = True

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        self.content = [folder + each for each in ["docs/", "blog/", "src/pages/", "versioned_docs/"]]
        self.templates = [folder + each for each in ["src/", "sidebars.js", "sidebars.ts"]]
