/** Claude Code, run headless. The quirks noted here are those of version 2.1.358. */
@NullMarked
package dev.assay.runner.claude;

import org.jspecify.annotations.NullMarked;
