"""Crash a real installation while people use it, then audit its database against their ledger."""
