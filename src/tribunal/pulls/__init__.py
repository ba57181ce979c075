"""A panel's findings, in the formats that CI systems read and as a review on a pull request."""
