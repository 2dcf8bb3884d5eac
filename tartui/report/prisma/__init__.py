"""The flow of records after PRISMA 2020: its counts, its diagram and its tables."""
