"""Who is making this change."""

from shared.web.signin import required_account


def author() -> str:
    return required_account().email
