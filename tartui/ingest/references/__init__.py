"""The exports of literature databases and reference managers."""
