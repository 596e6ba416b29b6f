"""Reading a large file in a process of its own.

That takes seconds of plain Python, which in the server's process would come out of everyone's turn.
"""

import os
import pickle
import subprocess
import sys

from chalkstep.data.reading import Options, Reading, TableError, read_bytes

LARGE = 5_000_000  # Bytes. Below this, starting a process would be most of the wait.


def read_apart(content: bytes, name: str, options: Options) -> Reading:
    """As `read_bytes`."""
    if len(content) < LARGE:
        return read_bytes(content, name, options)
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((content, name, options)),
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        check=False,
    )
    if child.returncode:
        raise TableError(
            "The server could not finish reading this file. Try fewer rows or columns."
        )
    answer = pickle.loads(child.stdout)
    if isinstance(answer, str):
        raise TableError(answer)
    return answer


if __name__ == "__main__":
    try:
        pickle.dump(read_bytes(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    except TableError as error:
        pickle.dump(str(error), sys.stdout.buffer)
