"""From an article to suggestions: find the claims, gather and select evidence, and judge."""
