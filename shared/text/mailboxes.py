"""Checks an address that Bole is to send mail to. `shared.privacy.emails` finds those in a text."""

import re

# Wider than what is looked for in prose: ops@localhost will do.
_MAILBOX = re.compile(r"(?!.*=\?)[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w.-]{1,190}")


def is_mailbox(address: str) -> bool:
    """A mail header reads no second recipient, name or encoded word in it."""
    return bool(_MAILBOX.fullmatch(address))
