"""What PubMed and reference managers export. Each reader loads its library only when it runs."""
