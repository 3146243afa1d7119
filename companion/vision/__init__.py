"""From a picture to pieces and places, each with probabilities. Knows no game."""
