"""Where each claim stands, derived from reviews, consensus and suggestions."""
