"""The dark theme."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

TEXT, DIM, ACCENT = "#dfe3ec", "#8d95a8", "#3f8fd9"
SEVERITY_COLOURS = {"error": "#f2685f", "warning": "#f0b84d", "note": "#6fb1ee"}
WINDOW, _BASE, _RAISED, LINE = "#24272f", "#1b1d23", "#30343f", "#14161a"

_STYLE = f"""
QToolBar {{ border: none; border-bottom: 1px solid {LINE}; padding: 3px; spacing: 2px; }}
QToolBar QToolButton {{ padding: 4px 6px; border-radius: 4px; }}
QToolBar QToolButton:hover {{ background: {_RAISED}; }}
QToolBar QToolButton:checked {{ background: #2c4a68; }}
QStatusBar {{ border-top: 1px solid {LINE}; }}
QStatusBar QLabel {{ color: {DIM}; padding: 0 6px; }}
QMenu {{ border: 1px solid {LINE}; }}
QTreeView, QListView {{ border: none; }}
QTreeView::item, QListView::item {{ padding: 2px; }}
QCheckBox::indicator:unchecked, QListView::indicator:unchecked, QTreeView::indicator:unchecked {{
    border: 1px solid {DIM}; border-radius: 2px; background: {_BASE};
}}
QToolTip {{ color: {TEXT}; background: {_RAISED}; border: 1px solid {LINE}; padding: 4px; }}
"""


def apply_theme(application: QApplication) -> None:
    role, palette = QPalette.ColorRole, QPalette(QColor(_RAISED), QColor(WINDOW))
    colours = {
        role.Base: _BASE,
        role.AlternateBase: WINDOW,
        role.Highlight: "#2f6599",
        role.PlaceholderText: DIM,
        role.Link: ACCENT,
    }
    texts = (role.Text, role.WindowText, role.ButtonText, role.HighlightedText, role.ToolTipText)
    for part, colour in (colours | dict.fromkeys(texts, TEXT)).items():
        palette.setColor(part, QColor(colour))
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor("#626979"))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(_STYLE)
