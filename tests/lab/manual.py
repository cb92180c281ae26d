"""Reading the manual's pages."""

import re

from lab.process import TOP


def code_blocks(page, language):
    text = (TOP / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def first_column(text):
    """The words in backquotes that begin the rows of a page's tables."""
    cells = re.findall(r"^\|([^|]*)\|", text, re.MULTILINE)
    return {word for cell in cells for word in re.findall(r"`([^`]+)`", cell)}
