"""Ways to read a trained map: names, layers, fields, differences, keyword search and notes."""
