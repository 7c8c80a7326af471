"""Whether a consent text is fit to be shown to real participants."""

import re

from wordlikeness.design.texts import is_default

# Not any brackets: a phonologist's consent text may well have [blɪk], or a Markdown link.
_BLANK = re.compile(
    r"[\[<{][^\[\]<>{}@/\n]{0,40}\b(?i:your|insert|name|e-?mail|contact|institution|university"
    r"|number|amount)\b[^\[\]<>{}@/\n]{0,40}[\]>}](?![(\[:])"
    r"|\b(?:TODO|TBD|XXX+)\b|(?i:lorem ipsum)"
)


def find_consent_fault(consent: str) -> str:
    """What is wrong and how to mend it; empty if nothing is."""
    if is_default("consent", consent):
        return (
            "The consent text is still the placeholder, which names no researcher and no contact. "
            "Put the text that your ethics board approved under Design, Texts."
        )
    if blank := _BLANK.search(consent):
        return f"The consent text still has “{blank[0]}”. Fill it in under Design, Texts."
    return ""
