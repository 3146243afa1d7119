"""One row of tiles side by side, with a stock and removed tiles lying nearby."""
