"""Running a command as a user at a terminal does."""

import os
import pty
import signal
import subprocess
import termios
from contextlib import suppress
from dataclasses import dataclass


@dataclass(frozen=True)
class Session:
    status: int
    text: str


def in_terminal(command, folder, ctrl_c_at=None):
    """Return what the command showed. With `ctrl_c_at`, press Ctrl-C once that text appears."""
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 100))
    process = subprocess.Popen(command, cwd=folder, stdout=device, stderr=device, start_new_session=True)
    os.close(device)
    shown, pressed = b"", False
    with suppress(OSError):  # Linux reports the end of the output as an error
        while block := os.read(screen, 4096):
            shown += block
            if ctrl_c_at and not pressed and ctrl_c_at.encode() in shown:
                os.killpg(process.pid, signal.SIGINT)
                pressed = True
    os.close(screen)
    return Session(process.wait(), shown.decode())
