from ml import aliases

aliases.install()
