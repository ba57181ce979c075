"""What a panel and an ask share: claims, the rounds that produce them, and the status of each."""
