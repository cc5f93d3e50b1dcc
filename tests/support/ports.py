"""Free ports on loopback."""

import contextlib
import random
import socket


def free_port(in_a_row=1):
    """From below the range that the system hands to clients, so that none takes it before we do."""
    while True:
        first = random.SystemRandom().randrange(20_000, 32_000)
        with contextlib.suppress(OSError), contextlib.ExitStack() as held:
            for port in range(first, first + in_a_row):
                held.enter_context(socket.create_server(("127.0.0.1", port)))
            return first
