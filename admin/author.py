"""Who is making this change."""

from shared.web.signin import current_account


def author() -> str:
    account = current_account()
    assert account, "the app lets no visitor this far"
    return account.email
