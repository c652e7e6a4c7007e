"""Maps and banks in the formats that other engines read."""
