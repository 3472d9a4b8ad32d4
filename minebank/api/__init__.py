"""What stands behind `minebank.__all__`. Import from `minebank`: these modules may move."""
