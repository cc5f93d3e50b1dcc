"""What each process tells the monitor and Prometheus of itself, and who may ask."""
