"""Jobs whose database row is the truth, held on expiring leases."""
