"""What is settled before a question is parsed: its dates, its background, its slips, and where it ends."""
