"""Users' text in widgets, where Qt would otherwise read it as markup."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel


def printable(text: str) -> str:
    """Bytes that were not UTF-8 are shown as the Latin-1 that they most often are."""
    return (
        "".join(chr(ord(symbol) - 0xDC00) if "\udc80" <= symbol <= "\udcff" else symbol for symbol in text)
        if not text.isascii()
        else text
    )


def plain_label(text: str = "") -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(printable(text))
    return label


def tooltip(text: str) -> str:
    return "<qt>{}</qt>".format(html.escape(printable(text)).replace("\n", "<br>"))
