"""Converting what a project of an older format holds, once its tables are the present ones."""
