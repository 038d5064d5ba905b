"""The game on paper: cards, decks and charts."""
