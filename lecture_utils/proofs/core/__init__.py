"""What a tick rests on. Only this package makes facts. It imports nothing else of ours."""
