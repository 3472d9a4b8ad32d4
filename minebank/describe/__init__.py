"""What `show` says and draws: an overview of many boards, or one board and its solution."""
