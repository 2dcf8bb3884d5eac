"""What a systematic review adds to screening: votes, rounds and the full-text stage."""
