"""The table in a browser: the GM screen, the players' sheets and the JSON API. No game logic lives here."""
