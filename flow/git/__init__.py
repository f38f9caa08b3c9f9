"""Named git operations. Only this package runs git, and it reads exit codes and plumbing alone."""
