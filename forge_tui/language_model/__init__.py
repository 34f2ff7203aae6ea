"""An optional language model. What it says is validated, and only ever proposes."""
