"""The stages of the step that are not the tire: body, corners, driveline, aids and air."""
