"""The dark theme, and icons that suit it."""

import functools

import qtawesome
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

TEXT, DIM, ACCENT = "#dfe3ec", "#8d95a8", "#3f8fd9"
SEVERITY_COLOURS = {"error": "#f2685f", "warning": "#f0b84d", "note": "#6fb1ee"}
_WINDOW, _BASE, _RAISED, _LINE = "#24272f", "#1b1d23", "#30343f", "#14161a"

_STYLE = f"""
QToolBar {{ border: none; border-bottom: 1px solid {_LINE}; padding: 3px; spacing: 2px; }}
QToolBar QToolButton {{ padding: 4px 6px; border-radius: 4px; }}
QToolBar QToolButton:hover {{ background: {_RAISED}; }}
QToolBar QToolButton:checked {{ background: #2c4a68; }}
QStatusBar {{ border-top: 1px solid {_LINE}; }}
QStatusBar QLabel {{ color: {DIM}; padding: 0 6px; }}
QMenu {{ border: 1px solid {_LINE}; }}
QTreeView, QListView {{ border: none; }}
QTreeView::item, QListView::item {{ padding: 2px; }}
QCheckBox::indicator:unchecked, QListView::indicator:unchecked, QTreeView::indicator:unchecked {{
    border: 1px solid {DIM}; border-radius: 2px; background: {_BASE};
}}
QToolTip {{ color: {TEXT}; background: {_RAISED}; border: 1px solid {_LINE}; padding: 4px; }}
"""

DOCK_STYLE = f"""
ads--CDockContainerWidget, ads--CDockAreaWidget, ads--CDockWidget {{ background: {_WINDOW}; border: none; }}
ads--CDockSplitter::handle {{ background: {_LINE}; }}
ads--CDockAreaTitleBar {{ background: {_WINDOW}; border-bottom: 1px solid {_LINE}; }}
ads--CDockWidgetTab {{ background: {_WINDOW}; padding: 3px 2px; border-bottom: 2px solid {_WINDOW}; }}
ads--CDockWidgetTab[activeTab="true"] {{ border-bottom: 2px solid {ACCENT}; }}
ads--CDockWidgetTab QLabel {{ color: {DIM}; }}
ads--CDockWidgetTab[activeTab="true"] QLabel {{ color: {TEXT}; }}
ads--CTitleBarButton {{ border: none; padding: 2px; }}
QScrollArea {{ border: none; }}
"""


def apply_theme(application: QApplication) -> None:
    role, palette = QPalette.ColorRole, QPalette(QColor(_RAISED), QColor(_WINDOW))
    colours = {
        role.Base: _BASE,
        role.AlternateBase: _WINDOW,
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


@functools.cache
def icon(name: str, colour: str = TEXT) -> QIcon:
    """By its Material Design name."""
    found: QIcon = qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled="#555b69")
    return found
