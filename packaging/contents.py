"""What goes into the package, and what stays out."""

import re
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# Modules that are imported somewhere, and never used by StoreLens.
_UNUSED_MODULES = [
    *("_tkinter", "curses", "readline", "tkinter"),
    *("numpy.f2py", "pyqtgraph.examples", "pyqtgraph.opengl", "PySide6.QtDBus", "PySide6.QtUiTools"),
]
_UNUSED_FILES = re.compile(
    r"""
    /plugins/(egl\w+|generic|networkinformation|tls|xcbglintegrations|wayland-graphics[\w-]+)/
    | /plugins/imageformats/(?!(lib)?q(svg|jpeg)\.)
    | /plugins/\w+/(lib)?q(direct2d|eglfs|gtk3|linuxfb|minimal|tvirtualkeyboard|vkkhr|vnc)
    | Qt6?(EglF|Pdf|Qml|Quick|VirtualKeyboard) | opengl32sw
    | PySide6/.*translations/(?!qtbase_zh_CN)
    | ^lxml/(html|isoschematron|objectify)
    | ^opencc/clib/(bin|include|lib)
    | ^holidays/(countries|financial)/(?!__init__|(
        australia|canada|china|hongkong|india|japan|macau|malaysia|singapore|south_korea|taiwan|thailand
        |united_kingdom|united_states)\.)
    | ^holidays/locale/(?!.*/CN\.mo)
    | \.dist-info/(direct_url\.json|RECORD)
    """,
    re.VERBOSE,
)
# Linux's own libraries are used, but for those whose version differs between systems or that a desktop may lack.
CARRIED_LIBRARIES = (
    *("libbz2", "libcrypto", "libffi", "liblzma", "libsqlite3", "libssl"),
    *("libxcb-cursor", "libxcb-icccm", "libxcb-image", "libxcb-keysyms", "libxcb-render-util", "libxcb-util"),
)


def distributions() -> list[metadata.Distribution]:
    """StoreLens and all that it requires on this system."""
    seen: set[tuple[str, str]] = set()
    waiting = [("storelens", "")]
    while waiting:
        name, extra = waiting.pop()
        if (name, extra) not in seen:
            seen.add((name, extra))
            for needed in map(Requirement, metadata.requires(name) or []):
                if needed.marker is None or needed.marker.evaluate({"extra": extra}):
                    waiting += [(canonicalize_name(needed.name), each) for each in ("", *needed.extras)]
    return [metadata.distribution(name) for name in sorted({name for name, _ in seen})]


def private_dlls() -> list[tuple[str, str]]:
    """Each DLL in a wheel's own .libs folder, with that folder. Of those with one name, PyInstaller would keep one."""
    files = (file for distribution in distributions() for file in distribution.files or ())
    return [(str(file.locate()), file.parts[0]) for file in files if file.match("*.libs/*.dll")]


def excluded_modules() -> list[str]:
    """Libraries try to import pandas, pytest and the like, which must stay out even where they are installed."""
    required = {each.name for each in distributions()} | {"pyinstaller"}
    installed = metadata.packages_distributions()
    return _UNUSED_MODULES + [module for module, owners in installed.items() if required.isdisjoint(owners)]


def is_used(destination: str) -> bool:
    return not _UNUSED_FILES.search(Path(destination).as_posix())
