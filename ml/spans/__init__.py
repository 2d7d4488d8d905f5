"""Claim extractors: which words of a sentence does a link vouch for?"""
