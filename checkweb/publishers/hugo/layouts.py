"""What the templates of a Hugo site may do to a page. They are only searched, never run."""

import re
from collections.abc import Iterator
from functools import cached_property

from checkweb.publishers.files import Files, folder_of
from checkweb.publishers.hugo.settings import Project
from checkweb.publishers.templating.ids import TemplateIds

# Hugo's own shortcodes, and those that many themes have, none of which adds a section.
_ADD_NO_ANCHORS = frozenset(
    """ref relref figure highlight param youtube vimeo x tweet instagram gist qr details comment alert note tip warning
    caution important info hint notice callout admonition pageinfo tabs tab tabpane card cards cardpane badge icon
    button steps columns expand mermaid katex math imgproc""".split()  # noqa: SIM905
)
_PULLS_IN_TEXT = re.compile(
    r"\.(?:Content|RawContent|RenderShortcodes|Render)\b|[rR]eadFile|GetRemote|\"id\"|\n[ \t]*#{1,6} |[\"`]#{1,6} "
)
_PARTIAL = re.compile(r"""\bpartial(?:Cached|s\.Include\w*)?\s+(?:"([^"]*)"|\S)""")


class Layouts:
    def __init__(self, files: Files, project: Project) -> None:
        self._files, self._project = files, project
        self.mounts = project.mounts("layouts")

    @cached_property
    def _names(self) -> dict[str, str]:
        """Each template's file, by its path without endings. Since Hugo 0.146, some folders' names start with "_"."""
        names: dict[str, str] = {}
        for mount in self.mounts:
            for file in self._files.below(mount.source):
                path = mount.target + file[len(mount.source) :]
                names.setdefault(_without_endings(path).removeprefix("_"), file)
        return names

    def shortcode(self, name: str) -> str | None:
        """Its template, if that is in the repository."""
        file = self._names.get(f"shortcodes/{name}")
        return file and self._files.text(file)

    def shortcodes(self) -> Iterator[str]:
        return (path.removeprefix("shortcodes/") for path in self._names if path.startswith("shortcodes/"))

    def shortcode_may_add(self, name: str, anchor: str) -> bool:
        if (template := self.shortcode(name)) is None:
            return name not in _ADD_NO_ANCHORS
        whole = self._with_partials(template)
        return whole is None or bool(_PULLS_IN_TEXT.search(whole)) or TemplateIds(whole).may_include(anchor)

    def section_may_add(self, section: str, anchor: str) -> bool:
        """Whether the layouts that are written for one section or type of pages may make an anchor."""
        own = (file for path, file in self._names.items() if folder_of(path) == f"{section}/")
        return TemplateIds("\n".join(map(self._files.text, own))).may_include(anchor)

    @cached_property
    def hooks(self) -> dict[str, str]:
        """The text of the render hooks, by what they render, such as "link"."""
        hooks: dict[str, str] = {}
        for path, file in self._names.items():
            if kind := path.partition("markup/render-")[2]:
                template = self._files.text(file)
                hooks[kind] = hooks.get(kind, "") + (self._with_partials(template) or template)
        return hooks

    def files_of_redirects(self) -> Iterator[str]:
        """The templates from which a build writes the host's rules."""
        files = (file for mount in self.mounts for file in self._files.below(mount.source))
        return (file for file in files if re.search(r"[._]redir\w*$", file))

    def _with_partials(self, template: str) -> str | None:
        """None if it calls one that is not in the repository."""
        texts, seen = [template], set[str]()
        for text in texts:
            for name in set(_PARTIAL.findall(text)) - seen:
                seen.add(name)
                if file := self._names.get(f"partials/{_without_endings(name)}"):
                    texts.append(self._files.text(file))
                elif not name or f'partials/{name}"' not in text:  # which would define it on the spot
                    return None
        return "\n".join(texts)


def _without_endings(path: str) -> str:
    folder = folder_of(path)
    return folder + path[len(folder) :].partition(".")[0]
