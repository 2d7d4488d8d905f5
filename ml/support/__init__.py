"""Verifiers: how well does each sentence of an abstract support a claim?"""
