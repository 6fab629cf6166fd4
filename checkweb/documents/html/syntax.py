"""Where a tag, a comment or a raw-text element ends, as patterns. Reading them is left to the HTML parser.

Write a possessive group as (?>…)*+. Before Python 3.11.5, (?:…)*+ keeps what its last, failed round has consumed.
"""

# A quote opens a value only after "=", and hides any ">" in it.
ATTRIBUTES = r"""[^>=]*+(?>=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)[^>=]*+)*+"""
# A double quote that opens no value leaves none open, so a ">" after it ends the tag without a closer look.
TO_A_QUOTED_END = r"""[^>]*+(?<=[^=\s]")>"""
_RAW_TEXT_NAMES = "script|style|title|textarea|iframe|xmp|noembed|noframes"

ESCAPED_LETTER = (
    r"&(?:#0*(?:4[5689]|5[0-7]|6[5-9]|[78]\d|9[05789]|1[01]\d|12[0-2])(?!\d)"
    r"|#[xX]0*(?:2[dDeE]|3\d|[4-7][\da-fA-F])(?![\da-fA-F])|period|lowbar|UnderBar|fjlig)"
)
CLASSES = "[ !#-;=-~]*+"  # no quote and no "<". As ranges, since [^"<] makes a whole search a fifth slower
# The rest of a tag that has at most a class, after its first letter: div, code, span, wbr, section, li, p…
BARE = rf'(?:iv|ode|pan|br|ection|[a-z1-6]|)(?:>| class="{CLASSES}">)'

# Each starts after its "<", and runs to the end if it is left open: failing there would make a search quadratic.
COMMENT = r"!--(?:-?!>)?(?>[^>]*+(?<!--)(?<!--!)>)*+[^>]*+>?"
TAG = rf"[a-zA-Z/][^\s/>]*+{ATTRIBUTES}(?:>|\Z)"
RAW_TEXT = (
    rf"(?P<name>(?i:{_RAW_TEXT_NAMES}))(?=[\s/>]){ATTRIBUTES}(?:>|\Z)"
    rf"[^<]*+(?><(?!/(?i:(?P=name))[\s/>])[^<]*+)*+(?:<{TAG})?"
)


def any_of(*names: str) -> str:
    """A tag's name, in any case. One letter rules out most tags."""
    initials = "".join(sorted({letter for name in names for letter in (name[0], name[0].upper())}))
    return rf"(?=[{initials}])(?i:{'|'.join(names)})(?=[\s/>])"
