"""Keys, the mouse, pads and wheels: what they ask for, and what is felt through them."""
