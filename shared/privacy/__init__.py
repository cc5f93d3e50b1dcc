"""What is cut before a record is stored (`sensitive`), and what is masked for visitors (`contacts`)."""
