"""minebank in a browser: the WebAssembly module, its JavaScript package, and the static game."""
