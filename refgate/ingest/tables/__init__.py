"""Series in tables and grids: headers, key columns, records and the roles of columns."""
