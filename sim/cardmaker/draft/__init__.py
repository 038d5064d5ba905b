"""Draft leagues: new teams, made from the cards of leagues that exist."""
