"""The published rankers that also fit the unread documents."""
