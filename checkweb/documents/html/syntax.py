"""Where a tag, a comment or a raw-text element ends, as patterns. Reading them is left to the HTML parser.

Write a possessive group as (?>…)*+. Before Python 3.11.5, (?:…)*+ keeps what its last, failed round has consumed.
"""

# A quote opens a value only after "=", and hides any ">" in it.
ATTRIBUTES = r"""[^>=]*+(?>=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)[^>=]*+)*+"""
_RAW_TEXT_NAMES = "script|style|title|textarea|iframe|xmp|noembed|noframes"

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
