"""What a topic is, and how its keywords are made."""
