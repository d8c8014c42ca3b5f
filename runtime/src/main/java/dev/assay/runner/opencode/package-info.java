/** OpenCode, run headless. The quirks noted here are those of version 1.19.5. */
@NullMarked
package dev.assay.runner.opencode;

import org.jspecify.annotations.NullMarked;
