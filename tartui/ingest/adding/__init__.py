"""What becomes of a file's documents in a project.

`importer` runs an import: `planning` decides what each file is to the project, `announcing`
records that in the list of sources, and `storing` writes what has been read.
"""
