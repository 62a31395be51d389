"""The helper behind the Kernel Lab notebooks."""
