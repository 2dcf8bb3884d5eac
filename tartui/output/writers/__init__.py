"""One writer a file format. Each streams records to a path and returns how many there were.

Tables come in blocks of a few hundred rows, column by column, as most columns are empty or all of
one kind and can then be dealt with at once.
"""
