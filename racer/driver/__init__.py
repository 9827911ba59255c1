"""The computer driver's plans: racing line, measured limits, speed profile and learning."""
