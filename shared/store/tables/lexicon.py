"""The mined terms, and what curators say of them."""
