"""What is written for people to keep: reports, spreadsheets and printed cards."""
