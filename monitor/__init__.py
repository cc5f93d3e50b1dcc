"""The process that probes the other three and mails alerts."""
