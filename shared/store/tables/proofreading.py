"""What clerks allow for good."""
