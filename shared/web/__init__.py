"""What the web apps have in common: design, languages, sign-in and safety headers."""
