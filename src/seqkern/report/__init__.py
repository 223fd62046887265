"""What a run tells its user: the terminal's messages, and each study's page."""
