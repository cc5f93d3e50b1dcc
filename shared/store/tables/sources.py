"""What the spider did, and the rules for each site."""
