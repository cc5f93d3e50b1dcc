"""Cuts what Bole must not keep about a person. Text that holds nothing of the kind comes back unchanged."""

from shared.text.private_facts.fields import cut_fields
from shared.text.private_facts.identity import cut_identity_numbers
from shared.text.private_facts.prose import cut_prose

__all__ = ["cut_identity_numbers", "cut_sensitive_facts"]

# A cut can bring two pieces together that make a new fact. Real text settles in two rounds.
MAX_ROUNDS = 8


def cut_sensitive_facts(text: str) -> str:
    """Without identity numbers, sex, age, birth, origin, home, family, religion, politics and health."""
    for _ in range(MAX_ROUNDS):
        before, text = text, cut_prose(cut_fields(cut_identity_numbers(text)))
        if text == before:
            break
    return text
