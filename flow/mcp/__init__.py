"""The MCP front door. Everything here but `extra` needs the SDK, which is optional."""
