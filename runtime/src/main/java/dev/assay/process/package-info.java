/** Starts programs, with a chosen environment and limits, and leaves none behind. */
@NullMarked
package dev.assay.process;

import org.jspecify.annotations.NullMarked;
