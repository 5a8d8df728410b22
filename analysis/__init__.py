"""From messages to scores, drift, incidents and reports. Knows nothing of Discord's API."""
