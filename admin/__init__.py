"""The web app in which curators prune and hand-enter records."""
