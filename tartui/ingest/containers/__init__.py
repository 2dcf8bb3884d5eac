"""Files that hold other files: archives, mail stores, mails and Office files."""
