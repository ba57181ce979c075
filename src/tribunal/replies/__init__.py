"""Reading what a seat replied, for every protocol."""
