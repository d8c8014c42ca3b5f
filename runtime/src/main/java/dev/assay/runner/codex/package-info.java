/** Codex, run headless. The quirks noted here are those of version 0.177.3. */
@NullMarked
package dev.assay.runner.codex;

import org.jspecify.annotations.NullMarked;
