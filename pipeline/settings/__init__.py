"""What a bank is to hold, and the parsing of the values that users give."""
