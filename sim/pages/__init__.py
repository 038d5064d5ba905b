"""What people read: reports, replays, spreadsheets and printed cards."""
