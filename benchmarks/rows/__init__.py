"""Each file here registers rows with `harness.row`, and imports its peers only when a row runs."""
