/** Gemini CLI, run headless. The quirks noted here are those of version 0.72.0. */
@NullMarked
package dev.assay.runner.gemini;

import org.jspecify.annotations.NullMarked;
