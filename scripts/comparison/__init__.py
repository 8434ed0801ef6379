"""The parts of scripts/compare-release."""
