"""Where app.py, pages/ and assets/ are: inside the package once installed, beside it in a clone."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
ASSETS = SITE / "assets"
