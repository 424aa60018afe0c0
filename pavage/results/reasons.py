"""The chessboard colouring."""

from pavage.kernel.certificates.colouring_words import chessboard, is_chessboard

__all__ = ["chessboard", "is_chessboard"]
