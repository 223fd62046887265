"""Users' own data, one format a file. `dispatch` is the way in."""
