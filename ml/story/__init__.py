"""Which sentences of a news story report a study that it cites, and which study."""
