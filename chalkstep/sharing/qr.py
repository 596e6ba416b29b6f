"""QR codes, for a page and for a terminal."""

import io

import segno

from chalkstep.sharing.moment import SharingError

# What 117 squares a side can hold. A code can have 177, but then few phones read it off a screen.
LONGEST = 1273


def svg(link: str) -> str:
    """Black on white in either theme. It takes the size of whatever holds it."""
    out = io.BytesIO()
    _code(link).save(out, kind="svg", light="#fff", omitsize=True, xmldecl=False, nl=False)
    return out.getvalue().decode()


def terminal(link: str) -> str:
    """Lines of half blocks, which draw the light squares: right for light text on a dark ground."""
    out = io.StringIO()
    _code(link).terminal(out, compact=True, border=2)
    return out.getvalue()


def _code(link: str) -> segno.QRCode:
    if len(link.encode()) > LONGEST:
        raise SharingError(
            f"The link has {len(link):,} characters, and a QR code of more than {LONGEST:,} is too "
            "fine to scan. Send the link itself."
        )
    return segno.make_qr(link, error="L")
