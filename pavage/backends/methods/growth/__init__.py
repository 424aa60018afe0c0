"""Large tilings, grown from small ones."""
