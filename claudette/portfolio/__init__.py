"""Services, versions, the heat map, search and downloads."""
