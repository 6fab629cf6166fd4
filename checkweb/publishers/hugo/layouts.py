"""What the templates of a Hugo site may do to a page. They are only searched, never run."""

import re
from functools import cached_property

from checkweb.model.hosting import Rules
from checkweb.patterns import regex
from checkweb.publishers.files import Files, folder_of, join
from checkweb.publishers.hugo.settings import Project
from checkweb.publishers.templating.ids import TemplateIds, is_named_in
from checkweb.publishers.templating.site import heading_lines

# Hugo's own shortcodes, and those that many themes have, none of which adds a section.
_ADD_NO_ANCHORS = frozenset(
    """ref relref figure highlight param youtube vimeo x tweet instagram gist qr details comment alert note tip warning
    caution important info hint notice callout admonition pageinfo tabs tab tabpane card cards cardpane badge icon
    button steps columns expand mermaid katex math imgproc blocks/cover blocks/lead blocks/section
    blocks/feature blocks/link-down""".split()  # noqa: SIM905
)
_READS_ANY_TEXT = regex(r"[rR]eadFile|GetRemote|[\n\"`][ \t]*#{1,6} [^\n]*(?:\{\{|%[sv])")
_READS_A_FILE = regex(r'[rR]eadFile\s+"([^"\n]+)"')
_LIST_OF_NAMES = regex(r'\bslice(?:\s+"[^"\n]+")+')
_SHOWS_A_PAGE = regex(r"\.(?:Content|RawContent|RenderShortcodes|Render)\b")
_PARTIAL = regex(r"""\bpartial(?:Cached|s\.Include\w*)?\s+(?:"([^"]*)"|\S)""")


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
                path = (mount.target + file[len(mount.source) :]).lower()
                path = re.sub(r".*/(?=_shortcodes/)", "", path)  # a section may have shortcodes of its own
                names.setdefault(_without_endings(path).removeprefix("_"), file)
        return names

    def shortcode(self, name: str) -> str | None:
        """A shortcode's template, if that is in the repository."""
        file = self._names.get(f"shortcodes/{name.lower()}")
        return file and self._files.text(file)

    def shortcode_may_add(self, name: str, arguments: str, anchor: str, is_on_some_page: bool) -> bool:
        if (template := self.shortcode(name)) is None:
            return name.lower() not in _ADD_NO_ANCHORS or is_named_in(arguments, anchor)
        if (whole := self._with_partials(template)) is None or _READS_ANY_TEXT.search(_READS_A_FILE.sub("", whole)):
            return True
        read = [join(self._project.folder, path) for path in _READS_A_FILE.findall(whole)]
        if not all(map(self._files.is_file, read)):
            return True
        whole = "\n".join([whole, *map(self._files.text, read)])
        ids, is_a_list = TemplateIds(whole), re.search(r"\{\{-?\s*range\b", whole) is not None
        # Unless it lists things, a shortcode makes an id from its arguments, a counter or a hash.
        return (
            any(is_named_in(arguments, part) or re.search(r"\d", part) for part in ids.fillings_for(anchor))
            or (is_a_list and ids.may_include(anchor))
            or is_named_in("\n".join([arguments, *heading_lines(whole)]), anchor)
            or (is_on_some_page and _SHOWS_A_PAGE.search(whole) is not None)
        )

    def section_may_add(self, section: str, anchor: str) -> bool:
        """Whether the layouts that are written for one section or type of pages may make an anchor."""
        own = (file for path, file in self._names.items() if folder_of(path) == f"{section}/")
        return TemplateIds("\n".join(map(self._files.text, own))).may_include(anchor)

    @property
    def make_own_heading_anchors(self) -> bool:
        return bool(re.search(r"anchorize|urlize|replace", self.hooks.get("heading", "")))

    @cached_property
    def hooks(self) -> dict[str, str]:
        """The text of the render hooks, by what they render, such as "link"."""
        hooks: dict[str, str] = {}
        for path, file in self._names.items():
            if kind := path.partition("markup/render-")[2]:
                template = self._files.text(file)
                hooks[kind] = hooks.get(kind, "") + (self._with_partials(template) or template)
        return hooks

    def may_redirect(self, path: str) -> bool:
        """Whether a template from which the build writes the host's _redirects has a rule for a path."""
        rules = (
            rule for each in (path, path.rstrip("/")) for rule, _ in self._redirects.matching(f"https://host{each}")
        )
        is_listed = any(f'"{name}"' in self._lists_of_names for name in path.split("/")[1:3])
        return is_listed or any(rule.status < 400 for rule in rules)

    @cached_property
    def _lists_of_names(self) -> str:
        """The template may write a rule for each name of a list, as a section's or as one in a section."""
        return "".join(_LIST_OF_NAMES.findall(self._template_of_redirects))

    @cached_property
    def _template_of_redirects(self) -> str:
        files = (file for mount in self.mounts for file in self._files.below(mount.source))
        return "\n".join(self._files.text(file) for file in files if re.search(r"[._]redir\w*$", file))

    @cached_property
    def _redirects(self) -> Rules:
        from checkweb.project.hosting import netlify

        lines = re.findall(r"(?m)^[ \t]*(/[^\s{]*[ \t].*)", self._template_of_redirects)
        return Rules(netlify.host_in_redirects(re.sub(r"\{\{.*\}\}", "/", "\n".join(lines))).rules)

    def _with_partials(self, template: str) -> str | None:
        """None if it calls one that is not in the repository."""
        texts, seen = [template], set[str]()
        for text in texts:
            for name in set(_PARTIAL.findall(text)) - seen:
                seen.add(name)
                if file := self._names.get(f"partials/{_without_endings(name.lower())}"):
                    texts.append(self._files.text(file))
                elif not name or f'partials/{name}"' not in text:  # which would define it on the spot
                    return None
        return "\n".join(texts)


def _without_endings(path: str) -> str:
    folder = folder_of(path)
    return folder + path[len(folder) :].partition(".")[0]
