"""What one service needs of another. Both its own class and its gRPC client satisfy these."""
