"""Compressed JSON, with limits on what it may expand to."""

import zlib
from dataclasses import dataclass
from typing import Any

import orjson

from chalkstep.data.own import OwnTable, from_plain
from chalkstep.sharing.moment import SharingError, cut_short, damaged


@dataclass(frozen=True)
class Packing:
    what: str  # As messages name it.
    wrapper: int  # zlib's `wbits`. Either wrapper ends in a checksum.
    most_megabytes: int  # Once expanded.

    def pack(self, value: Any) -> bytes:
        text = orjson.dumps(value)
        if self._too_much(text):
            raise self.too_large()
        return zlib.compress(text, wbits=self.wrapper)

    def unpack(self, content: bytes) -> Any:
        expander = zlib.decompressobj(self.wrapper)
        try:
            text = expander.decompress(content, self.most_megabytes * 2**20 + 1)
            if self._too_much(text):
                raise SharingError(
                    f"This {self.what} expands to more than Chalkstep will read: {self._limits}."
                )
            if not expander.eof:
                raise cut_short(self.what)
            return orjson.loads(text)
        except zlib.error, orjson.JSONDecodeError:
            raise damaged(self.what) from None

    def table(self, plain: Any) -> OwnTable:
        try:
            return from_plain(plain)
        except ValueError:
            raise damaged(self.what) from None

    def too_large(self) -> SharingError:
        return SharingError(
            f"The table is too large for a {self.what}, which holds {self._limits}."
        )

    @property
    def most_values(self) -> int:
        return self.most_megabytes * 100_000

    @property
    def _limits(self) -> str:
        return f"{self.most_megabytes} MB or {self.most_values:,} values"

    def _too_much(self, text: bytes) -> bool:
        """Values are counted too, since one of two bytes as text can take sixty in memory."""
        values = sum(map(text.count, b",[{"))
        return len(text) > self.most_megabytes * 2**20 or values > self.most_values


IN_LINK = Packing("link", zlib.MAX_WBITS, 1)
IN_FILE = Packing("lesson file", 16 + zlib.MAX_WBITS, 20)
