"""What commands print: messages, tables and reports."""
