"""How the models are made and measured: data, training and evaluation. The product never imports it."""
