"""Which assignment a script or a notebook says it belongs to."""

import re

# In a notebook's JSON the line starts after a quote or a \n, and its own quotes are escaped.
# Looking behind from the end of the word lets the search skip ahead to it, which is much faster.
_LINE = re.compile(
    r"""ASSIGNMENT(?:(?<![^\r\n"].{10})|(?<=\\n.{10})) *= *\\?["']([\w.-]{1,100})\\?["']"""
)


def declared_assignments(text: str) -> list[str]:
    """Found without parsing, since a workspace holds many lessons and only one is wanted."""
    return _LINE.findall(text)
