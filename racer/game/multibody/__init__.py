"""`racer model view`: a multibody model in motion, with a slider for each parameter."""
