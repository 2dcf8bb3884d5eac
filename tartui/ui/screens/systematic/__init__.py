"""The screens of a systematic review, beyond those of screening."""
