"""How often the habit tests accuse an innocent trader, and how often they find a planted habit."""
