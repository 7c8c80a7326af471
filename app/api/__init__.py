"""The Python interface, which `wordlikeness` exports. The commands are thin over it."""
