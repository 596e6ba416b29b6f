"""A file as it came, held in memory so that it can be read again with the user's corrections."""

import secrets
from dataclasses import dataclass, field

from chalkstep.data.apart import read_apart
from chalkstep.data.reading import Options, Reading, TableError


@dataclass(eq=False)
class Upload:
    """It is read as it is made, and has either a `reading` or an `error`."""

    name: str
    content: bytes
    options: Options = field(default_factory=Options)
    sheets: tuple[str, ...] = ()  # These outlast a failure, so that another sheet can be chosen.
    id: str = field(default_factory=lambda: secrets.token_hex(4), init=False)
    reading: Reading | None = field(default=None, init=False)
    error: str = field(default="", init=False)

    def __post_init__(self) -> None:
        try:
            self.reading = read_apart(self.content, self.name, self.options)
            self.sheets = self.reading.sheets
        except TableError as error:
            self.error = str(error)
