"""A moment of a lesson, written as a link or a lesson file, and checked when it is read back."""

from chalkstep.sharing.files import open_file, write_file
from chalkstep.sharing.links import open_link, write_link
from chalkstep.sharing.moment import Moment, SharingError

__all__ = ["Moment", "SharingError", "open_file", "open_link", "write_file", "write_link"]
